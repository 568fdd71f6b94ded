// Keys, quick page turns and marked words for the review desk, all of which works without this file.
(() => {
  // An editor who decides faster than this costs the server no explanation.
  const EXPLAIN_AFTER_MS = 250;
  let sending = false;
  let inPlace = true;

  async function load(address, options) {
    const reply = await fetch(address, options);
    return [new DOMParser().parseFromString(await reply.text(), "text/html"), reply.url];
  }

  // Swapping the page's middle is quicker than loading a new page.
  async function turnPage(form, button) {
    const action = button.getAttribute("formaction") ?? form.action;
    const [next, address] = await load(action, { method: "POST", body: new FormData(form, button) });
    if (!next.querySelector(".desk-top")) throw new Error("The reply is not a page of the desk.");
    const main = document.querySelector("main");
    main.replaceChildren(...next.querySelector("main").childNodes);
    document.title = next.title;
    history.replaceState(null, "", address);
    main.querySelector("h1").tabIndex = -1;
    main.querySelector("h1").focus({ preventScroll: true });
    scrollTo(0, 0);
    prepare();
  }

  document.addEventListener("submit", async (event) => {
    if (!inPlace || !event.target.matches(".desk-decision, .desk-undo")) return;
    event.preventDefault();
    // A key that is pressed before the next article is shown must not decide it.
    if (sending) return;
    sending = true;
    try {
      await turnPage(event.target, event.submitter);
    } catch {
      // The browser then shows what went wrong. The server never acts twice on one form.
      inPlace = false;
      event.submitter.click();
    }
    sending = false;
  });

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    // The switch for single keys, on the page about the site, holds here too.
    if (localStorage.keys === "off") return;
    const field = event.target.closest("input:not([type=checkbox]), select, textarea");
    // A preset that was chosen with the mouse keeps the focus, and the next key is still a decision.
    if (field && field.id !== "id_preset") {
      if (event.key === "Escape" || (event.key === "Enter" && field.id === "id_note")) field.blur();
      return;
    }
    const key = event.key.toLowerCase();
    const preset = document.getElementById("id_preset");
    if (preset && /^\d$/.test(key) && key < preset.length) {
      event.preventDefault();
      preset.selectedIndex = key;
    }
    const control = /^[a-z]$/.test(key) && document.querySelector(`main [aria-keyshortcuts="${key}"]`);
    if (!control) return;
    event.preventDefault();
    control.focus();
    control.click();
  });

  async function markWords(words) {
    const [page] = await load(words.dataset.source);
    const marked = page.getElementById("words");
    // The verdict will be given on the words first shown, so newer ones must not take their place.
    if (marked?.dataset.version !== words.dataset.version) return;
    for (const part of ["h1", ".desk-key", ".desk-text"]) {
      words.querySelector(part)?.replaceChildren(...marked.querySelector(part).childNodes);
    }
  }

  function prepare() {
    const words = document.querySelector("#words[data-source]");
    if (words) setTimeout(() => words.isConnected && !sending && markWords(words), EXPLAIN_AFTER_MS);
    const tickAll = document.getElementById("tick-all");
    if (!tickAll) return;
    tickAll.parentElement.hidden = false;
    tickAll.addEventListener("change", () => {
      for (const box of tickAll.form.querySelectorAll("[name=seen]")) box.checked = tickAll.checked;
    });
  }

  prepare();
})();
