// Keys and marked words for the review desk, all of which works without this file.
(() => {
  // An editor who decides faster than this costs the server no explanation.
  const EXPLAIN_AFTER_MS = 250;
  let leaving = false;

  document.addEventListener("submit", (event) => {
    if (leaving) event.preventDefault();
    leaving = true;
    // A navigation that the editor stops must not leave the page dead.
    setTimeout(() => (leaving = false), 3000);
  });

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    // The switch for single keys, on the page about the site, holds here too.
    if (localStorage.keys === "off") return;
    const field = event.target.closest("input:not([type=checkbox]), select, textarea");
    if (field) {
      if (event.key === "Escape" || (event.key === "Enter" && field.id === "id_note")) field.blur();
      return;
    }
    const key = event.key.toLowerCase();
    const preset = document.getElementById("id_preset");
    if (preset && /^\d$/.test(key) && key < preset.length) preset.selectedIndex = key;
    const control = /^[a-z]$/.test(key) && document.querySelector(`main [aria-keyshortcuts="${key}"]`);
    if (!control) return;
    event.preventDefault();
    control.focus();
    control.click();
  });

  const tickAll = document.getElementById("tick-all");
  if (tickAll) {
    tickAll.parentElement.hidden = false;
    tickAll.addEventListener("change", () => {
      for (const box of tickAll.form.querySelectorAll("[name=seen]")) box.checked = tickAll.checked;
    });
  }

  async function markWords(words) {
    const reply = await fetch(words.dataset.source);
    const marked = new DOMParser().parseFromString(await reply.text(), "text/html").getElementById("words");
    // The verdict will be given on the words first shown, so newer ones must not take their place.
    if (marked?.dataset.version !== words.dataset.version) return;
    for (const part of ["h1", ".desk-key", ".desk-text"]) {
      words.querySelector(part)?.replaceChildren(...marked.querySelector(part).childNodes);
    }
  }

  const words = document.querySelector("#words[data-source]");
  if (words) setTimeout(() => leaving || markWords(words), EXPLAIN_AFTER_MS);
})();
