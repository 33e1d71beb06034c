@import org.laggard.server.pages.*
@param NodesPage page
@template.parts.layout(frame = page.frame(), title = "Nodes", content = @`
  <div class="title"><h1>Nodes</h1></div>
  <form aria-label="Filter nodes">
    @template.parts.field(query = page.query(), name = "name", label = "Name contains")
    <button>Filter</button>
  </form>
  @template.parts.section(frame = page.frame(), section = page.nodes())
  @template.parts.paging(frame = page.frame(), paging = page.paging())
`)
