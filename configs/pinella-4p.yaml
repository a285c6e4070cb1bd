variant: pinella-4p
minutes: 15
