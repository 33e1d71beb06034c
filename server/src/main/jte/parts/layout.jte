@import gg.jte.Content
@import org.laggard.report.content.Wording
@import org.laggard.server.pages.*
@param Frame frame
@param String title
@param boolean live = true
@param String address = null
@param Content content
<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title} · laggard</title>
  @if(frame.served())
    <link rel="icon" href="${frame.href("assets/icon.svg")}">
    <link rel="stylesheet" href="${frame.href("assets/pages.css")}">
    <link rel="stylesheet" href="${frame.href("assets/charts.css")}">
    <script src="${frame.href("assets/live.js")}" defer></script>
  @else
    <style>$unsafe{Assets.styles()}</style>
  @endif
</head>
<body>
<header>
  @if(frame.served())
    <a class="skip" href="#main">Skip to content</a>
  @endif
  <span class="brand">laggard</span>
  @if(frame.served())
    <nav aria-label="Pages">
      @for(String tab : java.util.List.of("", "jobs", "nodes", "capacity", "runbooks"))
        <a href="${frame.href(tab)}" aria-current="${tab.equals(frame.tab()) ? "page" : "false"}">${tab.isEmpty() ? "Cluster" : Wording.capitalised(tab)}</a>
      @endfor
    </nav>
  @endif
  <span class="freshness">
    <span id="connection" role="status"></span>
    @if(frame.onlyUser() != null)
      <span>Only the jobs of ${frame.onlyUser()}</span>
    @endif
    <span id="as-of">As of ${Wording.moment(frame.now())}</span>
    @if(frame.served())
      <button id="pause" type="button" hidden>Pause updates</button>
    @endif
  </span>
</header>
<main id="main" tabindex="-1" data-live="${String.valueOf(live)}" data-address="${address}">
  @if(frame.problem() != null && live && !frame.tab().isEmpty())
    <p class="banner">@template.parts.prose(text = frame.problem())</p>
  @endif
  ${content}
</main>
</body>
</html>
