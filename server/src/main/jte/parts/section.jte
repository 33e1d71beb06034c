@import gg.jte.Content
@import org.laggard.report.content.*
@import org.laggard.server.pages.*
@param Frame frame
@param Section section
@param Content after = null
@if(!section.blocks().isEmpty() || after != null)
  <section id="${Html.anchor(section.title())}">
    <h2>${section.title()}</h2>
    @for(Block block : section.blocks())
      @if(block instanceof Table table)
        @template.parts.table(frame = frame, table = table, label = section.title())
      @elseif(block instanceof Block.PageLink link && frame.served())
        <p><a href="${frame.href(link.address())}">${link.text()}</a></p>
      @elseif(block instanceof Block.Paragraph paragraph)
        <p>@template.parts.prose(text = paragraph.text())</p>
      @endif
    @endfor
    ${after}
  </section>
@endif
