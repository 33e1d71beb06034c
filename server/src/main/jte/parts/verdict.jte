@import org.laggard.report.content.*
@import org.laggard.server.pages.*
@param Frame frame
@param Verdict verdict
<section id="verdict" class="verdict is-${Html.cssClass(verdict.tone())}">
  <h2><strong>${verdict.answer()}:</strong> @template.parts.prose(text = verdict.reason())</h2>
  @if(verdict.advice() != null)
    <p>@template.parts.prose(text = verdict.advice())</p>
  @endif
  @if(verdict.finding() != null)
    !{var text = new FindingText(verdict.finding());}
    @template.parts.kind(frame = frame, text = text)
    @template.parts.table(frame = frame, table = text.details(), label = text.label())
  @endif
</section>
