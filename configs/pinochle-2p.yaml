variant: pinochle-2p
minutes: 5
