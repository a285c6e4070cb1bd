variant: pinochle-3p
minutes: 5
