@import org.laggard.report.content.*
@import org.laggard.server.pages.*
@param ClusterPage page
!{var frame = page.frame(); var cluster = page.cluster();}
@template.parts.layout(frame = frame, title = "Cluster", content = @`
  <div class="title">
    <h1>The cluster now</h1>
    <p>${cluster.name()}</p>
  </div>
  @if(frame.problem() != null && cluster.criticalFindings() > 0)
    <p class="banner">@template.parts.prose(text = frame.problem())</p>
  @endif
  @template.parts.verdict(frame = frame, verdict = page.verdict())
  @template.parts.tiles(tiles = page.tiles())
  @for(Section section : page.sections())
    @template.parts.section(frame = frame, section = section)
  @endfor
`)
