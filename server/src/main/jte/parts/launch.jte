@import org.laggard.report.content.LaunchTree
@import org.laggard.server.pages.*
@param LaunchChart launch
@if(launch.lengthSeconds() <= 0)
  <p>No timeline. A launch is timed when the job is started with <code>laggard run</code>, or by Slurm.</p>
@else
  !{double length = launch.lengthSeconds();}
  <div class="scroll" tabindex="0" role="group" aria-label="Launch timeline">
    <table class="launch">
      <thead>
        <tr>
          <th scope="col">Host</th>
          <th scope="col" class="track">Time since the launcher started</th>
          <th scope="col" class="number">Until</th>
          <td></td>
        </tr>
      </thead>
      <tbody>
        @for(LaunchTree.Line line : launch.lines())
          <tr class="${Html.cssClass(line.tone())}">
            <th scope="row"><span aria-hidden="true">${line.branch()}</span>${line.name()}</th>
            <td class="track">
              <div>
                @for(LaunchChart.Span span : launch.spans(line))
                  <i role="img" class="step-${Html.cssClass(span.step())}" title="${span.description()}" style="left:${Html.percent(span.fromSeconds() / length)};width:${Html.percent((span.toSeconds() - span.fromSeconds()) / length)}"></i>
                @endfor
              </div>
            </td>
            <td class="number">${launch.end(line)}</td>
            <td>${line.remark()}</td>
          </tr>
        @endfor
      </tbody>
    </table>
  </div>
  <ul class="legend" aria-label="Legend">
    @for(LaunchChart.Step step : launch.steps())
      <li><i class="step-${Html.cssClass(step)}"></i> ${step.label()}</li>
    @endfor
  </ul>
@endif
