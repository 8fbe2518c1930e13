# What actions need and what they bring about. docs/reference/formats.md explains the format, and how to add your own.

# say: its wordings. (a|b) is a choice, [a] may be left out, and {name} is a participant. The first wording
# orders the participants and words the steps of a plan. {from} is where the first participant has to be.
actions:
  take:
    say:
      - take {thing}
      - (take|get|grab|fetch|lift|pick|pull|retrieve|snatch|collect|grasp|seize|raise|carry|steal) [up|out] {thing}
      - (take|get|grab|fetch|lift|pick|pull) {thing} (up|out|off)
      - (take|get|grab|fetch|lift|pick|pull|retrieve|snatch|collect) [up|out] {thing} [up|out|away|back] (from|off|off of|out of|from inside) {from}
      - (remove|unload|unpack) {thing} (from|off|out of) {from}
      - (take|get|grab) hold of {thing}
      - hold [on to|onto] {thing}
      - hang (on to|onto) {thing}
      - (bring|fetch|carry|take) {thing} (in|through|over|along|across|here|over here|with you|with me)
    needs: [thing is portable, actor is not holding thing, actor can reach thing, actor has a free hand]
    effects: [actor is holding thing]
  put on:
    say:
      - put {thing} on {support}
      - (put|place|set|lay|stack|stand|drop|leave|rest|position|deposit|stick|load|return|pop|plonk|sling|chuck|bung|dump|shove|lift|hang|park|shelve|store|stow|replace) {thing} [down|back|back down|up|back up|out|away|over] (on|onto|on to|on top of|upon|atop) {support}
      - (put|place|set|lay) (down|back) {thing} (on|onto|on top of) {support}
    needs: [actor is holding thing, support is surface, actor can reach support]
    effects: [thing is on support]
  put in:
    say:
      - put {thing} in {container}
      - (put|place|set|lay|drop|leave|insert|stick|store|stow|pack|load|throw|toss|deposit|slide|hide|tidy|return|pop|plonk|sling|chuck|bung|dump|shove|file|tuck|slip|stash|hang|lock|replace|discard|dispose of) {thing} [down|back|away|back away] (in|into|in to|inside|inside of|within) {container}
      - (put|place) (down|back|away) {thing} (in|into|inside) {container}
    needs: [container is hollow, container is open, actor is holding thing, actor can reach container]
    effects: [thing is in container]
  open:
    say: ["open {thing}", "(open up|uncover|unseal) {thing}", "open {thing} [back] up", "(pull|push|swing) {thing} open", "reopen {thing}"]
    needs: [thing is openable, thing is closed, thing is not locked, actor can reach thing]
    effects: [thing is open]
  close:
    say: ["close {thing}", "(shut|seal|close up) {thing}", "close {thing} [back] up", "(pull|push|slam) {thing} (shut|closed)"]
    needs: [thing is openable, thing is open, actor can reach thing]
    effects: [thing is closed]
  pour:
    say:
      - pour {source} into {target}
      - (pour|empty|tip|dump|decant) [out] [the contents of|everything from|from] {source} [out] (in|into|in to|to) {target}
      - fill [up] {target} (from|with|using) {source}
    needs: [source is not empty, source is open, target is hollow, target is open, actor is holding source, actor can reach target]
    effects: [what is in source is in target]
  give:
    say:
      - give {thing} to {recipient}
      - (give|hand|pass|offer|serve) [over|back] {thing} [over|back] to {recipient}
      - (give|hand|pass|chuck|toss|throw|lend) {recipient} {thing} [back]
      - (give|hand|pass) to {recipient} {thing}
    needs: [recipient is animate, actor is holding thing, actor can reach recipient, recipient has a free hand]
    effects: [recipient is holding thing]
  go to:
    say:
      - go to {place}
      - (go|walk|drive|move|come|head|navigate|travel|run|roll|return|step|pop|nip|wander|hurry|proceed|report) [over|back|up|down|out|off|along|through|across|round|back out|back over|on|on out|on over] (to|in|into|in to|inside|toward|towards|near|next to) {place}
      - (approach|enter|reenter|visit) {place}
    needs: [actor is not holding place]
    effects: [actor is at place]
  put down:
    say: ["put down {thing}", "(put|set|lay) {thing} down", "(set down|lay down|drop|release|let go of) {thing}", "let {thing} go"]
    needs: [actor is holding thing]
    effects: [actor is not holding thing]
  turn on:
    say: ["turn on {thing}", "(switch on|power on|activate|start) {thing}", "(turn|switch|put|flick) {thing} [back] on", "restart {thing}", "(get|set|have) {thing} (running|going|started)"]
    needs: [thing is switchable, thing is off, actor can reach thing]
    effects: [thing is on]
  turn off:
    say: ["turn off {thing}", "(stop|kill) {thing}", "(turn|switch|shut) {thing} [back] off"]
    needs: [thing is switchable, thing is on, actor can reach thing]
    effects: [thing is off]
  put near:
    say: ["put {thing} near {anchor}"]
    needs: &beside [actor is holding thing, actor can reach anchor]
    effects: [thing is near anchor]
  put left of: {say: ["put {thing} left of {anchor}"], needs: *beside, effects: [thing is left of anchor]}
  put right of: {say: ["put {thing} right of {anchor}"], needs: *beside, effects: [thing is right of anchor]}
  put behind: {say: ["put {thing} behind {anchor}"], needs: *beside, effects: [thing is behind anchor]}
  put in front of: {say: ["put {thing} in front of {anchor}"], needs: *beside, effects: [thing is in front of anchor]}

# What things are good for, by label; kinds and synonyms from lexicon.yaml count. An entity's own attribute,
# such as "portable": false, comes first. A label in neither list is assumed to have the trait, unless `closed_list`.
# means: the words for it. states: what only such a thing can be.
traits:
  portable:
    means: something that can be carried
    has: >-
      cup, bottle, jar, can, box, bag, bowl, plate, dish, pot, pan, jug, pitcher, kettle, tray, basket, bucket, toolbox, vase,
      book, phone, laptop, remote, food, tool, toy, cube, sphere, cylinder, cone, pyramid, pen, key, wallet, paper, clothes,
      shoe, pillow, blanket, medicine, lid, chair, bin, suitcase, tote, crate, carton, case
    lacks: >-
      person, robot, body part, table, bed, cabinet, shelf, drawer, sofa, bench, counter, workbench, floor, wall, door,
      doorway, window, sink, stove, oven, refrigerator, dishwasher, washing machine, microwave, tap, car, liquid, place,
      conveyor
  hollow:
    means: a container
    has: >-
      container, cabinet, drawer, refrigerator, oven, microwave, dishwasher, washing machine, sink, kettle, pitcher, vase,
      suitcase, wallet, dish, shelf, rack, car, locker, safe, place, tote, crate, carton, case
    lacks: >-
      person, robot, body part, table, counter, workbench, floor, wall, door, window, seat, book, phone, laptop, remote, food,
      liquid, tool, cube, sphere, cylinder, cone, pen, key, paper, lid, light, television, pillow
  surface:
    means: something to put things on
    has: "furniture, surface, appliance, container, dish, book, cube, cylinder, mat, rug, zone, pallet, conveyor, rack, cart"
    lacks: "person, robot, liquid, room"
  openable:
    means: something that opens and closes
    states: open, closed
    has: >-
      box, jar, bottle, can, bag, toolbox, suitcase, wallet, cabinet, drawer, refrigerator, oven, microwave, dishwasher,
      washing machine, door, window, laptop, book, locker, safe, gate, lid, tap, curtain, umbrella
    lacks: >-
      person, robot, body part, cup, dish, pot, pan, jug, pitcher, kettle, tray, basket, bucket, bin, vase, sink, table, counter,
      shelf, rack, floor, wall, seat, bed, food, liquid, tool, cube, sphere, cylinder, cone, pen, key, phone, remote, light, place,
      tote, pallet, conveyor
  switchable:
    means: something that turns on and off
    states: "on, off"
    lacks: >-
      person, robot, body part, container, furniture, surface, dish, food, liquid, utensil, book, paper, pen, key, clothes, shoe,
      door, window, cube, sphere, cylinder, cone, pillow, blanket, lid, place
    has: "light, television, computer, phone, appliance, tap, fan, radio, monitor, torch, vacuum, machine, heater, camera, switch"
  lockable:
    means: something with a lock
    states: locked, unlocked
    closed_list: true
    has: door, gate, safe, locker, car
  animate:
    means: a person or a robot
    closed_list: true
    has: person, robot, hand
  # What is in one of these can be reached only by someone who is in it too.
  place:
    means: a room or a zone
    closed_list: true
    has: >-
      room, zone, area, kitchen, bedroom, bathroom, office, hall, hallway, corridor, garage, lab, lounge, pantry, garden,
      aisle, bay, dock, warehouse, workshop, storeroom, yard, lobby, ward, basement

opposites: {locked: unlocked}
