{
 "connectors": {
  "Pi": {
   "type": "Header pin, then BCM name",
   "pins": [
    1,
    7,
    29,
    31,
    11,
    15,
    16,
    18,
    22,
    13,
    2,
    6,
    32,
    33,
    36,
    37,
    35,
    38,
    40,
    12
   ],
   "pinlabels": [
    "3.3 V",
    "GPIO4 red button",
    "GPIO5 blue button",
    "GPIO6 green button",
    "GPIO17 yellow button",
    "GPIO22 white button",
    "GPIO23 orange button",
    "GPIO24 purple button",
    "GPIO25 pink button",
    "GPIO27 umpire button",
    "5 V",
    "Ground",
    "GPIO12 red lamp",
    "GPIO13 blue lamp",
    "GPIO16 green lamp",
    "GPIO26 yellow lamp",
    "GPIO19 white lamp",
    "GPIO20 orange lamp",
    "GPIO21 purple lamp",
    "GPIO18 pink lamp"
   ]
  },
  "Pull-ups": {
   "type": "Breadboard",
   "pinlabels": [
    "3.3 V rail",
    "red",
    "blue",
    "green",
    "yellow",
    "white",
    "orange",
    "purple",
    "pink",
    "umpire"
   ],
   "notes": "One 4.7k resistor from<br/>each row to the 3.3 V rail"
  },
  "Power": {
   "type": "Lever connectors",
   "pinlabels": [
    "5 V",
    "Ground"
   ],
   "notes": "To every pod's LED + and COM"
  },
  "ULN2803": {
   "type": "Lamp driver",
   "pins": [
    9,
    1,
    2,
    3,
    4,
    5,
    6,
    7,
    8,
    18,
    17,
    16,
    15,
    14,
    13,
    12,
    11
   ],
   "pinlabels": [
    "Ground",
    "in red",
    "in blue",
    "in green",
    "in yellow",
    "in white",
    "in orange",
    "in purple",
    "in pink",
    "out red",
    "out blue",
    "out green",
    "out yellow",
    "out white",
    "out orange",
    "out purple",
    "out pink"
   ],
   "notes": "Leave pin 10 unconnected"
  },
  "Red pod": {
   "pinlabels": [
    "Switch NO",
    "Switch COM",
    "LED +",
    "LED -"
   ]
  },
  "Blue pod": {
   "pinlabels": [
    "Switch NO",
    "Switch COM",
    "LED +",
    "LED -"
   ]
  },
  "Green pod": {
   "pinlabels": [
    "Switch NO",
    "Switch COM",
    "LED +",
    "LED -"
   ]
  },
  "Yellow pod": {
   "pinlabels": [
    "Switch NO",
    "Switch COM",
    "LED +",
    "LED -"
   ]
  },
  "White pod": {
   "pinlabels": [
    "Switch NO",
    "Switch COM",
    "LED +",
    "LED -"
   ]
  },
  "Orange pod": {
   "pinlabels": [
    "Switch NO",
    "Switch COM",
    "LED +",
    "LED -"
   ]
  },
  "Purple pod": {
   "pinlabels": [
    "Switch NO",
    "Switch COM",
    "LED +",
    "LED -"
   ]
  },
  "Pink pod": {
   "pinlabels": [
    "Switch NO",
    "Switch COM",
    "LED +",
    "LED -"
   ]
  },
  "Umpire pod": {
   "pinlabels": [
    "Switch NO",
    "Switch COM"
   ]
  }
 },
 "cables": {
  "Button jumpers": {
   "colors": [
    "BN",
    "RD",
    "BU",
    "GN",
    "YE",
    "WH",
    "OG",
    "VT",
    "PK",
    "GY"
   ]
  },
  "Power jumpers": {
   "colors": [
    "RD",
    "BK",
    "BK"
   ]
  },
  "Lamp jumpers": {
   "colors": [
    "RD",
    "BU",
    "GN",
    "YE",
    "WH",
    "OG",
    "VT",
    "PK"
   ]
  },
  "Red lead": {
   "colors": [
    "YE",
    "BK",
    "RD",
    "BU"
   ],
   "length": 3
  },
  "Blue lead": {
   "colors": [
    "YE",
    "BK",
    "RD",
    "BU"
   ],
   "length": 3
  },
  "Green lead": {
   "colors": [
    "YE",
    "BK",
    "RD",
    "BU"
   ],
   "length": 3
  },
  "Yellow lead": {
   "colors": [
    "YE",
    "BK",
    "RD",
    "BU"
   ],
   "length": 3
  },
  "White lead": {
   "colors": [
    "YE",
    "BK",
    "RD",
    "BU"
   ],
   "length": 3
  },
  "Orange lead": {
   "colors": [
    "YE",
    "BK",
    "RD",
    "BU"
   ],
   "length": 3
  },
  "Purple lead": {
   "colors": [
    "YE",
    "BK",
    "RD",
    "BU"
   ],
   "length": 3
  },
  "Pink lead": {
   "colors": [
    "YE",
    "BK",
    "RD",
    "BU"
   ],
   "length": 3
  },
  "Umpire lead": {
   "colors": [
    "YE",
    "BK"
   ],
   "length": 3
  }
 },
 "connections": [
  [
   {
    "Pi": [
     1,
     7,
     29,
     31,
     11,
     15,
     16,
     18,
     22,
     13
    ]
   },
   {
    "Button jumpers": [
     1,
     2,
     3,
     4,
     5,
     6,
     7,
     8,
     9,
     10
    ]
   },
   {
    "Pull-ups": [
     1,
     2,
     3,
     4,
     5,
     6,
     7,
     8,
     9,
     10
    ]
   }
  ],
  [
   {
    "Pi": [
     2,
     6
    ]
   },
   {
    "Power jumpers": [
     1,
     2
    ]
   },
   {
    "Power": [
     1,
     2
    ]
   }
  ],
  [
   {
    "Pi": [
     6
    ]
   },
   {
    "Power jumpers": [
     3
    ]
   },
   {
    "ULN2803": [
     9
    ]
   }
  ],
  [
   {
    "Pi": [
     32,
     33,
     36,
     37,
     35,
     38,
     40,
     12
    ]
   },
   {
    "Lamp jumpers": [
     1,
     2,
     3,
     4,
     5,
     6,
     7,
     8
    ]
   },
   {
    "ULN2803": [
     1,
     2,
     3,
     4,
     5,
     6,
     7,
     8
    ]
   }
  ],
  [
   {
    "Pull-ups": [
     2
    ]
   },
   {
    "Red lead": [
     1
    ]
   },
   {
    "Red pod": [
     1
    ]
   }
  ],
  [
   {
    "Power": [
     2
    ]
   },
   {
    "Red lead": [
     2
    ]
   },
   {
    "Red pod": [
     2
    ]
   }
  ],
  [
   {
    "Power": [
     1
    ]
   },
   {
    "Red lead": [
     3
    ]
   },
   {
    "Red pod": [
     3
    ]
   }
  ],
  [
   {
    "ULN2803": [
     18
    ]
   },
   {
    "Red lead": [
     4
    ]
   },
   {
    "Red pod": [
     4
    ]
   }
  ],
  [
   {
    "Pull-ups": [
     3
    ]
   },
   {
    "Blue lead": [
     1
    ]
   },
   {
    "Blue pod": [
     1
    ]
   }
  ],
  [
   {
    "Power": [
     2
    ]
   },
   {
    "Blue lead": [
     2
    ]
   },
   {
    "Blue pod": [
     2
    ]
   }
  ],
  [
   {
    "Power": [
     1
    ]
   },
   {
    "Blue lead": [
     3
    ]
   },
   {
    "Blue pod": [
     3
    ]
   }
  ],
  [
   {
    "ULN2803": [
     17
    ]
   },
   {
    "Blue lead": [
     4
    ]
   },
   {
    "Blue pod": [
     4
    ]
   }
  ],
  [
   {
    "Pull-ups": [
     4
    ]
   },
   {
    "Green lead": [
     1
    ]
   },
   {
    "Green pod": [
     1
    ]
   }
  ],
  [
   {
    "Power": [
     2
    ]
   },
   {
    "Green lead": [
     2
    ]
   },
   {
    "Green pod": [
     2
    ]
   }
  ],
  [
   {
    "Power": [
     1
    ]
   },
   {
    "Green lead": [
     3
    ]
   },
   {
    "Green pod": [
     3
    ]
   }
  ],
  [
   {
    "ULN2803": [
     16
    ]
   },
   {
    "Green lead": [
     4
    ]
   },
   {
    "Green pod": [
     4
    ]
   }
  ],
  [
   {
    "Pull-ups": [
     5
    ]
   },
   {
    "Yellow lead": [
     1
    ]
   },
   {
    "Yellow pod": [
     1
    ]
   }
  ],
  [
   {
    "Power": [
     2
    ]
   },
   {
    "Yellow lead": [
     2
    ]
   },
   {
    "Yellow pod": [
     2
    ]
   }
  ],
  [
   {
    "Power": [
     1
    ]
   },
   {
    "Yellow lead": [
     3
    ]
   },
   {
    "Yellow pod": [
     3
    ]
   }
  ],
  [
   {
    "ULN2803": [
     15
    ]
   },
   {
    "Yellow lead": [
     4
    ]
   },
   {
    "Yellow pod": [
     4
    ]
   }
  ],
  [
   {
    "Pull-ups": [
     6
    ]
   },
   {
    "White lead": [
     1
    ]
   },
   {
    "White pod": [
     1
    ]
   }
  ],
  [
   {
    "Power": [
     2
    ]
   },
   {
    "White lead": [
     2
    ]
   },
   {
    "White pod": [
     2
    ]
   }
  ],
  [
   {
    "Power": [
     1
    ]
   },
   {
    "White lead": [
     3
    ]
   },
   {
    "White pod": [
     3
    ]
   }
  ],
  [
   {
    "ULN2803": [
     14
    ]
   },
   {
    "White lead": [
     4
    ]
   },
   {
    "White pod": [
     4
    ]
   }
  ],
  [
   {
    "Pull-ups": [
     7
    ]
   },
   {
    "Orange lead": [
     1
    ]
   },
   {
    "Orange pod": [
     1
    ]
   }
  ],
  [
   {
    "Power": [
     2
    ]
   },
   {
    "Orange lead": [
     2
    ]
   },
   {
    "Orange pod": [
     2
    ]
   }
  ],
  [
   {
    "Power": [
     1
    ]
   },
   {
    "Orange lead": [
     3
    ]
   },
   {
    "Orange pod": [
     3
    ]
   }
  ],
  [
   {
    "ULN2803": [
     13
    ]
   },
   {
    "Orange lead": [
     4
    ]
   },
   {
    "Orange pod": [
     4
    ]
   }
  ],
  [
   {
    "Pull-ups": [
     8
    ]
   },
   {
    "Purple lead": [
     1
    ]
   },
   {
    "Purple pod": [
     1
    ]
   }
  ],
  [
   {
    "Power": [
     2
    ]
   },
   {
    "Purple lead": [
     2
    ]
   },
   {
    "Purple pod": [
     2
    ]
   }
  ],
  [
   {
    "Power": [
     1
    ]
   },
   {
    "Purple lead": [
     3
    ]
   },
   {
    "Purple pod": [
     3
    ]
   }
  ],
  [
   {
    "ULN2803": [
     12
    ]
   },
   {
    "Purple lead": [
     4
    ]
   },
   {
    "Purple pod": [
     4
    ]
   }
  ],
  [
   {
    "Pull-ups": [
     9
    ]
   },
   {
    "Pink lead": [
     1
    ]
   },
   {
    "Pink pod": [
     1
    ]
   }
  ],
  [
   {
    "Power": [
     2
    ]
   },
   {
    "Pink lead": [
     2
    ]
   },
   {
    "Pink pod": [
     2
    ]
   }
  ],
  [
   {
    "Power": [
     1
    ]
   },
   {
    "Pink lead": [
     3
    ]
   },
   {
    "Pink pod": [
     3
    ]
   }
  ],
  [
   {
    "ULN2803": [
     11
    ]
   },
   {
    "Pink lead": [
     4
    ]
   },
   {
    "Pink pod": [
     4
    ]
   }
  ],
  [
   {
    "Pull-ups": [
     10
    ]
   },
   {
    "Umpire lead": [
     1
    ]
   },
   {
    "Umpire pod": [
     1
    ]
   }
  ],
  [
   {
    "Power": [
     2
    ]
   },
   {
    "Umpire lead": [
     2
    ]
   },
   {
    "Umpire pod": [
     2
    ]
   }
  ]
 ]
}
