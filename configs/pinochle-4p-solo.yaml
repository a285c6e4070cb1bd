variant: pinochle-4p-solo
minutes: 5
