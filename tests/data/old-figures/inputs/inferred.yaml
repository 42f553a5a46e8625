---
header:
  profile-version: 1
  binary-name: app
  profile-flags: [lbr]
  profile-origin: YAML profile reader
functions:
- name: inferred
  fid: 1
  hash: 1
  exec: 0
  nblocks: 2
  blocks:
  - bid: 0
    insns: 2
    exec: 100
    succ:
    - {bid: 0, cnt: 90}
    - {bid: 1, cnt: 10}
  - bid: 1
    insns: 5
    exec: 10
    succ: []
- name: measured
  fid: 2
  hash: 2
  exec: 0
  nblocks: 2
  blocks:
  - bid: 0
    insns: 2
    exec: 10
    succ:
    - {bid: 0, cnt: 90}
    - {bid: 1, cnt: 10}
  - bid: 1
    insns: 5
    exec: 0
    succ: []
