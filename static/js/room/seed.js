// Adds this browser's seed to the room's next game, and notes what it saw for the replay's check.

import { newSeed, note, noted } from "../site.js";
import { send } from "./connection.js";
import { $, on } from "./page.js";

const OFFER_LASTS_MS = 600_000;
const ROOM = location.pathname;

let next = noted(ROOM);
let sent = null;
let notedGame = null;
// Only on an unbroken line is the next game sure to be the one that `next` was meant for.
let unbroken = false;

// The home page's note belongs to the room that its form led to.
let offer = noted("/");
note("/", null);
if (!(Date.now() - offer?.at < OFFER_LASTS_MS)) offer = null;

function noteGame() {
  const matched = $("#room[data-matched]") !== null;
  const { game, commitment } = $("#stage").dataset;
  if (!commitment || game === notedGame) return;
  notedGame = game;
  if (!noted(game)) {
    if (!unbroken && next?.commitment !== commitment) next = null;
    // The last seat of a quick table is dealt to at once, under a secret that the others saw.
    const late = !next && (!offer || offer.spent || (matched && offer.commitment !== commitment));
    const { seed, commitment: seen } = next ?? offer ?? {};
    // A browser that came only after the deal has nothing to remember.
    if (seed) note(game, { commitment: late ? commitment : seen, seed, late });
    next = null;
    note(ROOM, null);
  }
  offer = null;
}

function sendSeed() {
  const commitment = $("#next-deal[data-seated]")?.dataset.commitment;
  if (!commitment || commitment === sent) return;
  // Another tab may have drawn the seed for this commitment already.
  next = [noted(ROOM), next, offer].find((one) => one?.commitment === commitment);
  next ??= { commitment, seed: newSeed() };
  note(ROOM, next);
  send({ action: "seed", commitment, seed: next.seed });
  sent = commitment;
}

on("update", () => {
  noteGame();
  sendSeed();
  unbroken = $("#room").hasAttribute("data-connected");
});

on("open", () => {
  unbroken = false;
  sent = null;
  sendSeed();
});
