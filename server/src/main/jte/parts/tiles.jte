@import org.laggard.server.pages.Tile
@param java.util.List<Tile> tiles
@if(!tiles.isEmpty())
  <ul class="tiles" aria-label="Key figures">
    @for(Tile tile : tiles)
      <li>${tile.label()} <strong>${tile.value()}</strong> ${tile.remark()}</li>
    @endfor
  </ul>
@endif
