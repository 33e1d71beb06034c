@import org.laggard.server.pages.*
@param JobPage page
!{var heat = page.heat(); var frame = page.frame();}
<section id="heat-map">
  <h2>Time spent computing, by rank</h2>
  @if(heat == null)
    <p>${page.zoomed() ? "The job has no recorded ranks in this range." : "Nothing to draw. The map starts once ranks have left MPI_Init and their nodes have reported."}</p>
  @else
    !{var map = heat.map();}
    <p>${heat.summary()}</p>
    <div class="heat" style="--height:${heat.heightPixels()}px">
      <ul class="bands" aria-label="Ranks">
        @for(HeatChart.Band band : heat.bands())
          <li style="flex-grow:${band.rows()}" class="${band.culprit() ? "culprit" : ""}">
            @if(frame.served() && band.firstRank() < band.lastRank())
              <a href="${frame.href(heat.zoomLink(band.firstRank(), band.lastRank()))}">${band.label()}</a>
            @else
              <span>${band.label()}</span>
            @endif
            @if(band.culprit())
              <span class="unseen">, named by a finding</span>
            @endif
          </li>
        @endfor
      </ul>
      <svg role="img" aria-label="Heat map. ${heat.summary()}" viewBox="0 0 ${map.columns()} ${map.rows().size()}" preserveAspectRatio="none">
        @for(var shade : heat.shades().entrySet())
          <path style="--busy:${shade.getKey()}" d="${shade.getValue().toString()}"></path>
        @endfor
        @for(int y = 0; y < map.rows().size(); y++)
          <rect y="${y}" width="${map.columns()}" height="1"><title>${heat.describe(map.rows().get(y))}</title></rect>
        @endfor
        @for(HeatChart.Mark mark : heat.marks())
          <line class="onset" x1="${mark.column()}" x2="${mark.column()}" y2="${map.rows().size()}"><title>${mark.label()}</title></line>
        @endfor
      </svg>
      <div class="axis" aria-hidden="true">
        <span>end of MPI_Init</span><span>${heat.timeAt(0.5)}</span><span>${heat.timeAt(1)}</span>
      </div>
    </div>
    <ul class="legend" aria-label="Legend">
      <li>waiting in MPI <i class="ramp"></i> computing</li>
      <li><i class="unknown"></i> not recorded</li>
      <li class="culprit">named by a finding</li>
      @for(HeatChart.Mark mark : heat.marks())
        <li><i class="onset"></i> ${mark.label()}</li>
      @endfor
    </ul>
  @endif
  @if(frame.served() && (page.zoomed() || (heat != null && heat.bands().size() < heat.map().rows().size())))
    <form action="${frame.href(page.link())}#heat-map" aria-label="Choose ranks">
      @template.parts.field(query = page.query(), name = "firstRank", label = "From rank", type = "number")
      @template.parts.field(query = page.query(), name = "lastRank", label = "To rank", type = "number")
      <button>Zoom</button>
      @if(page.zoomed())
        <a href="${frame.href(page.link())}#heat-map">All ranks</a>
      @endif
    </form>
  @endif
</section>
