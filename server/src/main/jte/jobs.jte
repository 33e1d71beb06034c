@import org.laggard.server.pages.*
@import org.laggard.schemas.*
@import org.laggard.schemas.codec.RecordJson
@param JobsPage page
!{var frame = page.frame(); var query = page.query();}
@template.parts.layout(frame = frame, title = "Jobs", content = @`
  <div class="title">
    <h1>Jobs</h1>
    <nav class="actions" aria-label="These jobs"><a href="${frame.href("compare")}">Compare two runs</a></nav>
  </div>
  <form aria-label="Filter jobs">
    @template.parts.field(query = query, name = "search", label = "Name or id")
    @template.parts.field(query = query, name = "user", label = "User")
    @template.parts.field(query = query, name = "account", label = "Account")
    @template.parts.field(query = query, name = "partition", label = "Partition")
    @template.parts.field(query = query, name = "application", label = "Application")
    @template.parts.field(query = query, name = "host", label = "Host")
    <label>Finding
      <select name="finding">
        <option value="">any or none</option>
        @for(FindingKind kind : FindingKinds.LIVE)
          @template.parts.option(chosen = query.get("finding"), value = RecordJson.name(kind), label = RecordJson.name(kind))
        @endfor
      </select>
    </label>
    <label>State
      <select name="running">
        <option value="">any</option>
        @template.parts.option(chosen = query.get("running"), value = "true", label = "running")
        @template.parts.option(chosen = query.get("running"), value = "false", label = "ended")
      </select>
    </label>
    <label>Within
      <select name="days">
        @template.parts.option(chosen = query.get("days"), value = "1", label = "24 hours")
        @template.parts.option(chosen = query.get("days"), value = "7", label = "7 days")
        @template.parts.option(chosen = query.get("days"), value = "30", label = "30 days")
        @template.parts.option(chosen = query.get("days"), value = "0", label = "all history")
      </select>
    </label>
    <label>Order
      <select name="order">
        @template.parts.option(chosen = query.get("order"), value = "worst", label = "worst")
        @template.parts.option(chosen = query.get("order"), value = "newest", label = "newest")
      </select>
    </label>
    <button>Filter</button>
  </form>
  @template.parts.section(frame = frame, section = page.jobs())
  @template.parts.paging(frame = frame, paging = page.paging())
`)
