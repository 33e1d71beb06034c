@import org.laggard.report.content.*
@import org.laggard.server.pages.*
@param NodePage page
!{var frame = page.frame();}
@template.parts.layout(frame = frame, title = page.host(), content = @`
  <div class="title">
    <h1>${page.host()}</h1>
    <nav class="actions" aria-label="This node">
      <a href="${frame.href("jobs?order=newest&host=" + Links.encode(page.host()))}">All its jobs</a>
      @if(page.heard())
        <a href="${frame.href("api/" + Links.node(page.host()))}">JSON</a>
      @endif
    </nav>
  </div>
  @template.parts.verdict(frame = frame, verdict = page.verdict())
  @for(Section section : page.sections())
    @template.parts.section(frame = frame, section = section)
  @endfor
`)
