@import org.laggard.server.pages.Pages
@param Pages.ErrorPage page
!{var frame = page.frame(); String title = page.status() == 404 ? "Not found" : "This page cannot be shown";}
@template.parts.layout(frame = frame, title = title, live = page.status() == 404, content = @`
  <div class="title"><h1>${title}</h1></div>
  <section id="verdict" class="verdict is-unsure">
    <h2>${page.sentence()}</h2>
    @if(page.plainPath() != null)
      <p><a href="${frame.href(page.plainPath())}">Back to this page, with nothing filled in</a></p>
    @else
      <p><a href="${frame.href("")}">Back to the cluster</a></p>
    @endif
  </section>
`)
