@import org.laggard.server.pages.Html
@param String text
!{var pieces = Html.splitAtCode(text);}@for(int i = 0; i < pieces.size(); i++)@if(i % 2 == 1)<code>${pieces.get(i)}</code>@else${pieces.get(i)}@endif@endfor