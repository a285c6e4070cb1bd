variant: auction-pinochle-4p
steps: 1.2e7
workers: 1
start_from: champion@0.2
rules: {match: true}
matches: {single_deals: 0.75}
network: {lowest_bids: 8}
rule_mix:
  pass_cards: [4, 4, 4, 4, 0, 0, 1, 2, 3, 3]
  min_bid: [150, 200, 250, 250, 250, 300]
  trump_needs_marriage: [false, false, false, true]
  must_beat: [always, always, always, trump, never]
  counters: [tens, tens, tens, fives, classic]
  meld_needs: [counter, counter, trick, nothing]
  run_extras: [false, false, true]
  meld_values.run: [150, 150, 150, 250]
ppo: {learning_rate: 3e-3}
evaluation: {every: 4e6, deals: 200, against: [heuristic]}
