// Checks a record's deals as docs/records.md describes, taking no word of the server's for it.

import { noted } from "../site.js";

const RANKS = ["3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A", "2"];
const DECK = [...RANKS.flatMap((rank) => [..."SHDC"].map((suit) => rank + suit)), "BJ", "RJ"];
const MOST_CARDS = 18;

const bytes = (text) => new TextEncoder().encode(text);
const sha256 = (text) => crypto.subtle.digest("SHA-256", bytes(text));
const hex = (buffer) =>
  Array.from(new Uint8Array(buffer), (byte) => byte.toString(16).padStart(2, "0")).join("");
const spelled = (deal) => JSON.stringify(deal.map((cards) => [...cards].sort()));

async function dealOf(key, hand, seats) {
  const lots = await Promise.all(
    DECK.map(async (card) => {
      const lot = await crypto.subtle.sign("HMAC", key, bytes(`${hand}:${card}`));
      return [hex(lot), card];
    }),
  );
  const deck = lots.sort().map(([, card]) => card);
  return Array.from({ length: seats }, (_, seat) =>
    deck.filter((_, place) => (hand - 1 + place) % seats === seat).slice(0, MOST_CARDS),
  );
}

/** The proof against what this browser saw and sent before the game. */
function ownPart({ commitment, seeds }, mine) {
  if (!mine) return "unknown";
  if (mine.commitment !== commitment) return "changed";
  if (!seeds.includes(mine.seed)) return "unseeded";
  return mine.late ? "late" : "both";
}

/** `hand` is the first whose deal is wrong. */
export async function judge({ deal_proof: proof, players, hands }, game) {
  const own = ownPart(proof, noted(game));
  if (own === "changed") return { own, answer: "swapped" };
  // Browsers keep it from pages on plain HTTP.
  if (!crypto.subtle) return { own, answer: "unable" };
  if (hex(await sha256(proof.secret)) !== proof.commitment) return { answer: "unsealed" };
  const material = await sha256([proof.secret, ...proof.seeds].join("\n"));
  const hmac = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", material, hmac, false, ["sign"]);
  for (const [index, { deal }] of hands.entries()) {
    const hand = index + 1;
    const due = await dealOf(key, hand, players.length);
    if (spelled(deal) !== spelled(due)) return { answer: "misdealt", hand };
  }
  return { own, answer: "yes" };
}
