@import org.laggard.report.content.Section
@import org.laggard.server.pages.ComparePage
@param ComparePage page
@template.parts.layout(frame = page.frame(), title = "Two runs compared", live = false, content = @`
  <div class="title"><h1>Two runs compared</h1></div>
  <form aria-label="Name two runs">
    @template.parts.field(query = page.query(), name = "a", label = "A: name or id")
    @template.parts.field(query = page.query(), name = "b", label = "B: name or id")
    <button>Compare</button>
  </form>
  <section id="verdict" class="verdict"><h2>${page.headline()}</h2></section>
  @if(page.text() != null)
    @for(Section section : page.text().sections())
      @template.parts.section(frame = page.frame(), section = section)
    @endfor
  @endif
  @template.parts.section(frame = page.frame(), section = page.choices())
`)
