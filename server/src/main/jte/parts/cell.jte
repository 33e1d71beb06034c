@import org.laggard.report.content.Cell
@import org.laggard.server.pages.*
@param Frame frame
@param Cell cell
@param boolean prose
@if(cell.link() != null && frame.served())
  <a href="${frame.href(cell.link())}">${cell.text()}</a>
@elseif(cell.share() != null)
  <span class="share" style="--share:${Html.percent(cell.share())}">${cell.text()}</span>
@elseif(prose)
  <span class="${Html.cssClass(cell.tone())}">@template.parts.prose(text = cell.text())</span>
@else
  <span class="value ${Html.cssClass(cell.tone())}">${cell.text()}</span>
@endif
