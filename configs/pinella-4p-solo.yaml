variant: pinella-4p-solo
minutes: 15
