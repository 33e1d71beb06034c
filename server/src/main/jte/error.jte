@import org.laggard.server.pages.Pages
@param Pages.ErrorPage page
!{String title = page.status() == 404 ? "Not found" : "This page cannot be shown";}
@template.parts.layout(frame = page.frame(), title = title, live = page.status() != 400, content = @`
  <div class="title"><h1>${title}</h1></div>
  <section id="verdict" class="verdict is-unsure"><h2>${page.sentence()}</h2></section>
`)
