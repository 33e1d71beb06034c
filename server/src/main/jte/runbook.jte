@import org.laggard.server.pages.Pages
@param Pages.RunbookPage page
@template.parts.layout(frame = page.frame(), title = page.title(), live = false, content = @`
  <section class="runbook">$unsafe{page.html()}</section>
`)
