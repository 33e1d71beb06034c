@import org.laggard.report.content.*
@import org.laggard.server.pages.*
@param Frame frame
@param Table table
@param String label
@if(table.hasHeadings())
  <div class="scroll" tabindex="0" role="group" aria-label="${label}">
    <table>
      <thead>
        <tr>
          @for(Table.Column column : table.columns())
            @if(column.title().isEmpty())
              <td class="${Html.cssClass(column.kind())}"></td>
            @else
              <th scope="col" class="${Html.cssClass(column.kind())}">${column.title()}</th>
            @endif
          @endfor
        </tr>
      </thead>
      <tbody>
        @for(var row : table.rows())
          <tr>
            @for(int i = 0; i < row.size(); i++)
              <td class="${Html.cssClass(table.columns().get(i).kind())}" data-label="${table.columns().get(i).title()} ">@template.parts.cell(frame = frame, cell = row.get(i), prose = Html.isProse(table, i))</td>
            @endfor
          </tr>
        @endfor
      </tbody>
    </table>
  </div>
@else
  <dl>
    @for(var row : table.rows())
      @if(!row.get(0).text().isEmpty())
        <dt>${row.get(0).text()}</dt>
      @endif
      <dd>@template.parts.cell(frame = frame, cell = row.get(1), prose = true)</dd>
    @endfor
  </dl>
@endif
