import type { Firing } from "../../../nets/firing";
import { type TokenText, tokensIn } from "../../../nets/marking";
import type { Net, Place } from "../../../nets/net";
import type { Scene } from "../drawing/figures";
import { placeId } from "../drawing/net-scene";
import { type Tokens, tokensAtRest } from "../drawing/tokens";
import type { Moment } from "../state/playback";

/** A net with a mistake has no marking, so its places show what their text says. */
function asWritten({ type, tokens = "" }: Place): TokenText[] {
  if (!type && /^\d*$/.test(tokens)) return [{ text: "", count: Number(tokens) }];
  return tokens ? [{ text: tokens, count: 1 }] : [];
}

function withoutArrivals(tokens: TokenText[], place: string, flying: Firing | undefined): TokenText[] {
  const arriving = flying?.moves.find((move) => move.kind === "output" && move.place === place)?.tokens ?? [];
  return tokens.map(({ text, count }) => ({
    text,
    count: count - arriving.reduce((sum, each) => sum + (each.text === text ? each.count : 0), 0),
  }));
}

/** The tokens in all places. Those of a firing in flight have left, and have not arrived. */
export function shownTokens(net: Net, scene: Scene, moment: Moment | undefined, flying?: Firing): Tokens {
  const all = net.places.flatMap((place) => {
    const figure = scene.figures.get(placeId(place.name));
    const tokens = moment ? tokensIn(moment.checked, moment.marking, place.name) : asWritten(place);
    const present = withoutArrivals(tokens, place.name, flying).filter(({ count }) => count > 0);
    return figure && present.length > 0 ? tokensAtRest(figure, present) : [];
  });
  return { chips: all.flatMap(({ chips }) => chips), texts: all.flatMap(({ texts }) => texts) };
}
