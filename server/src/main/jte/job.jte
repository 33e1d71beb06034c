@import org.laggard.report.content.*
@import org.laggard.server.pages.*
@import org.laggard.schemas.Finding
@param JobPage page
!{var frame = page.frame(); var text = page.text();}
@template.parts.layout(frame = frame, title = page.report().getJob(), live = !page.report().getComplete(), address = frame.served() ? frame.href(page.link()) : null, content = @`
  <div class="title">
    <h1>${page.report().getJob()}</h1>
    <p>${text.outline()}</p>
    @if(frame.served())
      <nav class="actions" aria-label="This run">
        <a href="${frame.href(page.link())}">Link to this run</a>
        <a href="${frame.href("compare?b=" + Links.encode(page.report().getRunId()))}">Compare with another run</a>
        <a href="${frame.href(page.link() + "?rows=all")}">Full tables</a>
        <a href="${frame.href("api/" + page.link())}">JSON</a>
      </nav>
    @endif
  </div>
  @if(page.newer() != null)
    <p id="newer" class="banner">A <a href="${frame.href(Links.job(page.newer().runId()))}">newer run of this name</a> started at ${Wording.moment(page.newer().startedAt())}.</p>
  @endif
  @template.parts.verdict(frame = frame, verdict = text.verdict())
  @for(Finding finding : text.otherFindings())
    !{var words = new FindingText(finding);}
    <section class="finding is-${Html.cssClass(words.tone())}">
      <h2>${words.summary()}</h2>
      @template.parts.kind(frame = frame, text = words)
      @template.parts.table(frame = frame, table = words.details(), label = words.label())
    </section>
  @endfor
  @template.parts.section(frame = frame, section = text.gaps())
  @template.parts.tiles(tiles = page.tiles())
  @template.parts.heat(page = page)
  !{gg.jte.Content timeline = @`@template.parts.launch(launch = page.launch())`;}
  @template.parts.section(frame = frame, section = text.startup(), after = timeline)
  @for(Section section : text.figures())
    @template.parts.section(frame = frame, section = section)
  @endfor
  @for(Section section : text.background())
    @template.parts.section(frame = frame, section = section)
  @endfor
`)
