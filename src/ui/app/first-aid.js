// The build puts this into index.html. It speaks when the page's own scripts cannot, so it keeps to
// syntax that old browsers know.

addEventListener(
  "error",
  (event) => {
    const loading = document.querySelector(".loading");
    const isScriptMissing = event.target instanceof HTMLScriptElement;
    const isTooNew = event instanceof ErrorEvent && event.error instanceof SyntaxError;
    if (!isScriptMissing && !isTooNew) return;

    const here = location.origin + location.pathname;
    // A host may serve a folder's page without its slash, and relative addresses then miss. One that
    // takes the slash away again shows in the referrer.
    const lacksSlash = !/(\/|\.html?)$/.test(here) && document.referrer.split("?")[0] !== here;
    if (isScriptMissing && lacksSlash) return location.replace(`${here}/${location.search}${location.hash}`);

    let text =
      "Pathwise could not load its scripts. Reload the page. If you host it: .js files must be served as JavaScript, and the address must end in a slash.";
    if (isTooNew)
      text = "This browser is too old for Pathwise. Open it in a current Chrome, Firefox or Safari.";
    if (location.protocol === "file:")
      text =
        "A browser will not run Pathwise from a file. In this folder, run “python3 -m http.server” and open the address that it prints, or use the pathwise command.";
    const show = () => {
      const root = document.getElementById("root");
      if (root?.querySelector(".loading"))
        root.innerHTML = `<p class="loading" role="alert" aria-label="Error">${text}</p>`;
    };
    if (loading) show();
    else addEventListener("DOMContentLoaded", show);
  },
  true,
);
