// Holds a replay's proof against what this browser noted. A custom element survives htmx's swaps.

import { noted } from "./site.js";

function judge({ game, commitment, seeds }) {
  const mine = noted(game);
  if (!mine) return "unknown";
  if (mine.commitment !== commitment) return "changed";
  if (!seeds.split(" ").includes(mine.seed)) return "unseeded";
  return mine.late ? "late" : "both";
}

customElements.define(
  "own-seed",
  class extends HTMLElement {
    connectedCallback() {
      this.querySelector(`[data-case="${judge(this.dataset)}"]`).hidden = false;
    }
  },
);
