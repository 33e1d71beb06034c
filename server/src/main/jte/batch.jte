@import org.laggard.report.content.*
@import org.laggard.schemas.Units
@import org.laggard.server.pages.*
@param BatchPage page
!{var frame = page.frame(); var steps = page.steps(); var lead = steps.lead().report();}
@template.parts.layout(frame = frame, title = "Job " + page.id(), content = @`
  <div class="title">
    <h1>Job ${page.id()}</h1>
    <p>${Units.count(steps.count(), "run")}. The verdict is that of <a href="${frame.href(Links.job(lead.getRunId()))}">${lead.getJob()}, started at ${Wording.moment(lead.getStartedAt())}</a>.</p>
    <nav class="actions" aria-label="This job"><a href="${frame.href(page.everyStep())}">Filter its runs</a></nav>
  </div>
  @template.parts.verdict(frame = frame, verdict = steps.verdict())
  @template.parts.section(frame = frame, section = page.allocation())
  @template.parts.section(frame = frame, section = steps.section())
`)
