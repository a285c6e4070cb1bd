variant: pinochle-4p
minutes: 5
