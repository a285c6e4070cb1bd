variant: pinella-2p
minutes: 15
