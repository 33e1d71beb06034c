@import org.laggard.server.pages.*
@param Frame frame
@param Paging paging
@if(paging.previous() != null || paging.next() != null)
  <nav class="actions" aria-label="More rows">
    @if(paging.previous() != null)
      <a rel="prev" href="${frame.href(paging.previous())}">Previous</a>
    @endif
    @if(paging.next() != null)
      <a rel="next" href="${frame.href(paging.next())}">Next</a>
    @endif
  </nav>
@endif
