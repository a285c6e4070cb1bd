variant: pinella-3p
minutes: 15
