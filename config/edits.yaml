# The wordings of scene edits and of statements, in the notation of actions.yaml. <name> is one of `parts`.
# {thing}, {other} and {from} are noun phrases. {property} is anything that may follow "is", {place} says where,
# {quality} is adjectives, {likeness} is "the same size as the cup", {key} an attribute, and {word} any one word.

# Each is a slot of its own, which keeps the tree of wordings small.
set_phrases:
  be: (is|are|am|was|were|be|were to be|had been|has been|have been|will be|should be|must be|needs to be|need to be|has to be|to be|ends up|end up|should end up|must end up|has to end up|should stay|stays|stay|remains|becomes|become|became|turns|turned|gets|got|goes|go|went|belongs|belong|lives|live|(should|must|has to|have to|needs to|need to|ought to|wants to|is to|are to|can|had better) (go|come|be|end up|be put|be placed|be left|be kept|be moved|stay|remain)|(needs|need|wants) (putting|moving)) [now|all|both|also|still|suddenly|back|together]
  scene: (the|this|that) (scene|picture|image|photo|world|view|group|set|collection|mix|frame|arrangement)
  so: (over|back|out|up|down|through|across|back out|to|to be|to a (position|spot|place)|(so|so that|until) (it|they) (is|are|sits|sit|stands|stand|lies|ends up))
  into: (to|into|to be|as|so that it is|so it is)
  using: "[in|to|with] [a|an|the color|color]"
  out: (from|off|out of)

parts:
  end_up: (ends up|end up|should end up|must end up|has to end up)
  ground: (the|this) (table|floor|ground|room|surface)
  put: (put|place|set|position|drop|lay|stick|throw|toss|bring)
  move: (move|shift|slide|push|pull|drag|relocate|reposition|roll|transfer|nudge|wheel|run|send|carry|bring|take|get)
  add: (add|buy|order|order in|acquire|receive|insert|create|introduce|spawn|include|generate|add in|bring in|put in|throw in|toss in|drop in)
  remove: (remove|lose|sell|eat|use up|bin|scrap|chuck out|chuck away|give away|delete|erase|eliminate|discard|destroy|withdraw|exclude|subtract|drop|ignore|hide|banish|trash|dispose of|get rid of|do away with|take away|throw away|throw out|toss out|clear|clear away|clear out|wipe out|leave out)
  paint: (paint|repaint|color|colour|recolor|recolour|dye|spray|spray paint|tint|stain|coat)
  change: (change|turn|convert|transform|switch|set|alter|modify|update|swap|morph|reshape|resize)

edits:
  add:
    - <add> (to|in|into) {scene} {thing} [{place}]
    - <put> {thing} down (in|into) {scene}
    - <add> {thing} [{place}] [(to|in|into) {scene}]
    - <add> {thing} (to|in|into) {scene} {place}
    - (<put>|<add>) {thing} (to|in|into|on|onto) {scene} [{place}]
    - there {be} {thing}
    - "{thing} ({be}|get) delivered [{place}]"
    - "{thing} (appears|appear|appeared|arrives|arrive|arrived|turns up|turn up|turned up|show up|comes in|come in|came in|shows up|showed up|joins|joined|enters|entered) [{place}|[in] {scene}]"
  add to: ["<add> {thing} to {other}"]
  remove:
    - <remove> {thing} [{out} {scene}]
    - (take|throw|toss|clear|put) {thing} away [from {scene}]
    - (take|throw|toss|get|pull|move|lift|pick) [out|up] {thing} [out] (from|out of|off) {scene}
    - (throw|toss|leave) {thing} out
    - (delete|erase|eliminate|discard|clear|clear away|take away|throw away) {thing} (from|off) {from}
    - make {thing} (disappear|vanish|go away)
    - "{thing} (disappears|disappear|disappeared|vanishes|vanish|vanished|goes away|went away|leaves|left|did not exist|does not exist|do not exist) [[from] {scene}]"
    - "{thing} {be} (not|no longer) there"
    - (clear|rid|empty) {scene} of {thing}
    - (get|take) {thing} out of (there|here|the way|sight|view)
    - (<move>|throw|kick|knock) {thing} (out of|off) {scene}
    - "{thing} (rolls|rolled|roll|flies|flew|falls|fell) (away|out of {scene})"
  take out: ["(take|pull) out {thing}", "(take|pull) {thing} out"]
  reach: ["(reach|access|get at) {thing}"]
  keep: ["(keep|leave|retain) (only|just|nothing but) {thing}", "keep {thing} only", "only keep {thing}"]
  clear: ["(clear|empty|unload|unpack) [off|out] {thing}", "(clear|empty) {thing} (off|out)", "(want|need|like|get|have) {thing} (cleared|emptied|unloaded|empty|clear)", "{thing} {be} (empty|emptied|clear|cleared|bare)"]
  change:
    - <paint> {thing} [{using}] {quality} [paint|color|colour]
    - (make|<change>) {thing} {quality} [instead]
    - make {thing} [into|out of|of|from] {property}
    - <change> {thing} [from {former}] {into} {property}
    - <change> (the|its|their) {key} [of {thing}] [from {former}] {into} {property}
    - <change> {thing} [s] {key} [from {former}] (to|into) {property}
    - make (the|its|their) {key} [of {thing}] {property}
    - give {thing} (a|an|the) {quality} ({key}|coat|coat of paint)
    - give {thing} {property}
    - give {thing} a coat of {quality} paint
    - <paint> {thing} [in|with] {likeness}
    - (the|its|their) {key} [of {thing}] ({be}|{be} changed to|changes to|changed to) {property}
    - "{thing} (turns|turned|turn|changes|changed|change) [[its|their] {key}] [from {former}] (to|into) {property}"
  state:
    - "{thing} {be} {property} [instead [of {former}]]"
    - (have|keep|leave|get|want|need|like|love|prefer) {thing} [back|to be|put|put back|moved|left|kept] {property}
    - let {thing} (be|become|turn) {property}
  deny: ["(do not|never) (leave|keep|want) {thing} {property}", "{thing} (should|must|ought) not [to] (be|stay|be left|remain) {property}"]
  sit: ["sit [down|back down] (on|in) {other}", "take a seat (on|in) {other}"]
  lie: ["lie [down|back down] (on|in) {other}"]
  stand: ["(stand|get) [back] up [(from|off) {other}]"]
  exit: ["(leave|exit) {other}", "(go|walk|step|head|come) out of {other}"]
  paint: ["<paint> {thing} {word}"]
  set: ["<change> (the|its|their) {key} [of {thing}] to {word}", "<change> {thing} s {key} to {word}"]
  enlarge: ["(enlarge|grow|expand|scale up|blow up) {thing}", "make {thing} (bigger|larger)", "increase the size of {thing}"]
  shrink: ["(shrink|scale down) {thing}", "make {thing} (smaller|tinier)", "(reduce|decrease) the size of {thing}"]
  move:
    - (<move>|<put>) {thing} [{out} {from}] [{so}] {place}
    - <move> {thing} {out} {from} and {place}
  bring:
    - (<move>|deliver|return|fetch) {thing} [{out} {from}] [over|back|through|across|round|out|up|down|along|in] to {other}
    - (bring|fetch|get|grab) {thing} for {other}
    - bring to {other} {thing}
    - (bring|fetch|get|take) {other} {thing}
  there: ["(<move>|<put>) {thing} [back|over] there", "{thing} (were|was) there"]
  back: ["(put|place|set) {thing} back [where it was|in its place]", "(put back|return) {thing}"]
  swap:
    - (swap|exchange|interchange) [the (positions|places|locations) of] {thing} [around|over]
    - (swap|switch|exchange|interchange) [the (positions|places|locations) of] {thing} (and|with) {other}
    - "{thing} and {other} (swap|swapped|switch|switched|trade|traded|change|changed) (places|positions)"
  trade: ["(swap|switch|exchange) the {key} of {thing} (and|with) {other}"]
  replace: ["(replace|swap|exchange|swap out) {thing} (with|by|for) {other}", "substitute {other} for {thing}"]
  copy: ["(duplicate|copy|clone) {thing}", "(add|make|create) (a copy|a duplicate|another copy) of {thing}"]
  hold:
    - "{other} ({be} (holding|carrying)|holds|has|have|had|should have|must have) {thing} [in (my|its|his|her|their|your|the) (hand|hands|gripper)]"
    - "{thing} {be} held by {other}"
    - "{thing} {be} in {other} s (hand|hands|gripper)"
    - let {other} (have|hold) {thing}
  with: ["{thing} {be} with {other}", "{other} <end_up> with {thing}"]
  release: ["{other} ({be} not holding|does not (hold|have)|do not (hold|have)|not (holds|has)) {thing}"]
  contain: ["{other} (contains|contain|contained) {thing}", "{other} (has|have|should have|must have|<end_up> with) {thing} (in it|inside|inside it)", "{other} {be} (full of|filled with) {thing}"]
  bear: ["{other} (has|have|should have|must have|<end_up> with) {thing} on (it|top|top of it)"]
  outside: ["{thing} {be} (out of|outside|outside of) {other}"]
  "off":
    - "{thing} ({be}|falls|fall|fell|rolls|roll|rolled|slides|slid) off [of] {other}"
    - (knock|sweep|brush|shove|kick) {thing} off [of] {other}

# Tried last: a scene that has no table may still be said to be on one.
loose_edits:
  add: ["get {thing}", "(<add>|<put>) {thing} [down] (to|on|onto|in|into) <ground>", "(<put>|make) {thing} [down|here|there|somewhere]"]
  remove: ["(<remove>|take) {thing} (from|off) <ground>"]
  open: ["{thing} [s] (door|lid) {be} open", "the (door|lid) of {thing} {be} open"]
  closed: ["{thing} [s] (door|lid) {be} (closed|shut)", "the (door|lid) of {thing} {be} (closed|shut)"]

# Also tried last: a door or a lid that is no entity of its own stands for the whole.
loose_actions:
  open: ["open {thing} [s] (door|lid)", "(open|lift) the (door|lid) (of|on) {thing}", "(open|lift) (the|its) (door|lid)"]
  close: ["(close|shut) {thing} [s] (door|lid)", "(close|shut) the (door|lid) (of|on) {thing}", "(close|shut) (the|its) (door|lid)"]

# Words that say where a thing goes, and the relation that it then has.
relations: {in: into, "on": onto, below: underneath, near: "towards, toward"}

# As in lexicon_phrases.yaml, for the rules of language/grammar/steps.py.
classes:
  # Words around a step that do not change it.
  filler: >-
    and, then, first, firstly, second, secondly, next, now, finally, lastly, also, too, as well, please, just, but, after that,
    afterwards, afterward, later, followed by, let s, lets, let us, go ahead and, go and, can you, could you, would you, try, try to,
    make sure, make sure that, ensure, ensure that, so that, make it so that, i would like, i want you to, i want to, i need to,
    i need you to, again, completely, entirely, carefully, gently, one at a time, one by one, thanks, for me, while, with, that,
    how do i, how can i, what do i need to do to, what should i do to, what are the steps to, how to, goal, do, will you,
    would you mind, do you mind, could we, might we, can we, we are done, that is all, that is it, shall we, go, mind, mind that, target state, desired state, end state, task, for a moment,
    for a second, for a minute, see that, see to it that, check that, be sure to, remember to, do not forget to, i wish, i would like you to,
    i would love you to, we need to, we should, you need to, you should, you can, time to, it would be good if, it would be great if,
    it would be nice if, it would be lovely if, is it possible to, could you see to that, i think, immediately, straight away, right away,
    at once, quickly, quick, asap, as soon as possible, properly, safely, neatly, securely, for good, for now, when you are done, when done,
    once you are done, after you, behind you, at the end, in the end, come and, instead
  # Words between a doer and the verb.
  auxiliary: >-
    is, are, am, was, were, be, been, being, get, gets, got, has, have, had, to, will, would, should, must, did, does, do, going,
    then, first, now, just, also, all, both, suddenly, already, still, decided, decides
  passive: is, are, was, were, be, been, being, get, gets, got
  new: new, extra, additional, more, remaining, existing
  wants: want, wants, need, needs, would like, should get, could use, could do with, is asking for, is waiting for, has asked for, should have
