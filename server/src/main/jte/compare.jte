@import org.laggard.report.content.Section
@import org.laggard.server.pages.ComparePage
@param ComparePage page
@template.parts.layout(frame = page.frame(), title = "Two runs compared", live = false, content = @`
  <div class="title"><h1>Two runs compared</h1></div>
  <section id="verdict" class="verdict"><h2>${page.text().headline()}</h2></section>
  @for(Section section : page.text().sections())
    @template.parts.section(frame = page.frame(), section = section)
  @endfor
`)
