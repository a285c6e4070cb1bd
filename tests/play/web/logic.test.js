// The parts of the page that touch no DOM. `test_page_logic.py` runs these with `node --test`.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Repeats } from "../../../play/web/page/repeats.js";
import { isAtEnd, stepped } from "../../../play/web/page/stepping.js";
import { Turn } from "../../../play/web/page/turn.js";

const offer = (label, more = {}) => ({ label, moves: [label], cards: [], target: "", series: "", ...more });
const turn = (board, offers = []) =>
  new Turn({
    seat: 0,
    to_move: 0,
    offers,
    playable: ["AS"],
    board: { picks: null, picked: [], prompt: "Go.", ...board },
  });

test("an owed card stays picked", () => {
  const laying = turn({ picked: ["8H"] });
  for (const key of ["8H#1", "9H#1", "TH#1", "9H#1"]) laying.pick(key);
  assert.deepEqual(laying.picked.toSorted(), ["8H#1", "TH#1"]);
  laying.putBack();
  assert.deepEqual(laying.picked, ["8H#1"]);
});

test("a card is played by one click, but by two taps", () => {
  const playing = turn({ picks: 1 });
  playing.pick("AS#1");
  playing.learn({ offers: [offer("Play AS")], refusal: null }, "");
  const presses = [false, true].flatMap((isTouch) => [false, true].map((wasPicked) => ({ isTouch, wasPicked })));
  assert.deepEqual(
    presses.map((press) => Boolean(playing.moveByCard(press))),
    [true, true, false, true],
  );
});

test("a reason is a refusal only after an attempt", () => {
  const remarks = [
    [null, ""],
    [null, "new"],
    [1, ""],
    [3, ""],
  ].map(([picks, target]) => {
    const each = turn({ picks });
    each.pick("AS#1");
    each.learn({ offers: [], refusal: "no" }, target);
    return each.remark?.isRefusal;
  });
  assert.deepEqual(remarks, [false, true, true, undefined]);
});

test("an unsure tap on the pile, or a place with two moves, makes none at first", () => {
  const getting = turn({}, [
    offer("Take", { target: "pile:2" }),
    ...["low", "high"].map((end) => offer(end, { target: "meld:1" })),
  ]);
  assert.equal(getting.moveByTarget("pile:2", { isByDepth: true, isTouch: true }), undefined);
  assert.equal(getting.moveByTarget("pile:2", { isByDepth: true, isTouch: true }).label, "Take");
  assert.equal(getting.moveByTarget("meld:1", {}), undefined);
  assert.deepEqual(
    getting.choices.buttons.map(({ label }) => label),
    ["low", "high"],
  );
});

test("a second press in the same way is a repeat only soon after a move", () => {
  const afterAMove = (spot, then) => {
    const repeats = new Repeats();
    repeats.isRepeat({ time: 0, spot });
    repeats.acted();
    then?.(repeats);
    return repeats;
  };
  assert.equal(afterAMove(null).isRepeat({ time: 300, spot: null }), true);
  assert.equal(afterAMove(null).isRepeat({ time: 600, spot: null }), false);
  assert.equal(afterAMove(null, (each) => each.turnedTo(null)).isRepeat({ time: 100, spot: null }), false);
  assert.equal(afterAMove(null, (each) => each.turnedTo([5, 5])).isRepeat({ time: 100, spot: null }), true);
  assert.equal(afterAMove([9, 9]).isRepeat({ time: 600, spot: [20, 20] }), true);
  assert.equal(afterAMove([9, 9]).isRepeat({ time: 100, spot: [90, 9] }), false);
  const picking = new Repeats();
  assert.deepEqual(
    [0, 100].map((time) => picking.isRepeat({ time, spot: null })),
    [false, false],
  );
});

test("a step shows the end of a deal before the next, and Back stops a run to the end", () => {
  const frame = { number: 7, moves: 7, deal_end: {}, goes_on: false };
  const [ended, dealt] = [true, false].map((isBeforeDeal) => ({ number: 7, isBeforeDeal }));
  assert.deepEqual(stepped({ number: 6, isBeforeDeal: false }, { ...frame, number: 6, deal_end: null }, 1), ended);
  assert.deepEqual([stepped(ended, frame, 1), stepped(dealt, frame, -1)], [dealt, ended]);
  assert.deepEqual([isAtEnd(ended, frame), isAtEnd(dealt, frame)], [false, true]);
  assert.equal(stepped({ number: 1e6, isBeforeDeal: false }, frame, -1).number, 6);
});
