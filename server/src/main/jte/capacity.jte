@import org.laggard.report.content.*
@import org.laggard.server.pages.*
@import org.laggard.schemas.Units
@param CapacityPage page
!{var frame = page.frame(); var query = page.query(); var text = page.text();}
@template.parts.layout(frame = frame, title = "Capacity", content = @`
  <div class="title">
    <h1>Capacity</h1>
    <nav class="actions" aria-label="These figures">
      <a download href="${frame.href(page.csvLink("groups"))}">CSV by group</a>
      <a download href="${frame.href(page.csvLink("days"))}">CSV by day</a>
    </nav>
  </div>
  <form aria-label="Choose a period and filters">
    @template.parts.field(query = query, name = "from", label = "From", type = "date")
    @template.parts.field(query = query, name = "to", label = "To", type = "date")
    <label>Group by
      <select name="by">
        @for(String group : java.util.List.of("application", "account", "partition", "user"))
          @template.parts.option(chosen = query.get("by"), value = group, label = group)
        @endfor
      </select>
    </label>
    @template.parts.field(query = query, name = "application", label = "Application")
    @template.parts.field(query = query, name = "account", label = "Account")
    @template.parts.field(query = query, name = "partition", label = "Partition")
    @template.parts.field(query = query, name = "user", label = "User")
    <button>Show</button>
  </form>
  <section id="verdict" class="verdict">
    <h2>${text.headline()}</h2>
    @if(text.isEmpty())
      <p>Hours are counted while recorded MPI jobs run. Try a longer period, or fewer filters.</p>
    @endif
    @for(String remark : text.remarks())
      <p>${remark}</p>
    @endfor
  </section>
  @if(!text.isEmpty())
    @template.parts.section(frame = frame, section = Gains.section(text.capacity(), query))
    <section id="over-time">
      <h2>Core-hours over time</h2>
      !{double scale = page.scaleHours();}
      <div class="stacks" role="img" aria-label="Core-hours over time, by what they were spent on. The last table has the same figures.">
        <div class="scale"><span>${Units.number(scale)}</span><span>${Units.number(scale / 2)}</span><span>0</span></div>
        <div class="columns">
          @for(CapacityPage.Column column : page.columns())
            <div>
              @for(TimeSpent part : TimeSpent.values())
                @if(column.hours(part) > 0)
                  <i class="spent-${Html.cssClass(part)}" style="height:${Html.percent(column.hours(part) / scale)}" title="${column.period()}, ${part.label()}: ${Units.coreTime(column.hours(part))}"></i>
                @endif
              @endfor
            </div>
          @endfor
        </div>
        <div class="axis"><span>${query.get("from")}</span><span>${query.get("to")}</span></div>
      </div>
      <ul class="legend" aria-label="Legend">
        @for(TimeSpent part : TimeSpent.values())
          <li><i class="spent-${Html.cssClass(part)}"></i> ${part.label()}</li>
        @endfor
      </ul>
    </section>
    @template.parts.section(frame = frame, section = text.groups())
    @template.parts.section(frame = frame, section = text.days())
  @endif
`)
