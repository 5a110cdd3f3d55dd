// Shows one question and one student at a time, from the templates that marking.c wrote.
// storage.js, which stands before this, keeps the work.
const $ = id => document.getElementById(id);
const all = (root, selector) => [...root.querySelectorAll(selector)];
const copies = nodes => nodes.map(node => document.importNode(node, true));
const COMMENT_KEYS = 'qwerty';

const labs = all(document, 'template').map(template => ({
  lab: template.dataset.lab, nodes: all(template.content, '.question'),
  students: all(template.content, '.student').map(node => ({
    node, name: node.dataset.name, ids: node.dataset.ids.split(' '), answers: node.dataset.answers,
    items: new Map(all(node, 'data').map(data => [data.dataset.item, {...data.dataset, value: data.value}])),
    onFile: all(node, 'ins').map(ins => ({...ins.dataset, text: ins.textContent, outdated: 'outdated' in ins.dataset})),
  })),
}));
const questions = labs.flatMap(({lab, nodes, students}) => nodes.map(node => (
  {lab, students, node, item: node.dataset.item, most: Number(node.dataset.most)})));

let view = {question: 0, student: 0, share: 1, shares: 1};
const question = () => questions[view.question];
const student = () => question().students[view.student];

function warn(words) {
  $('notice').textContent = words ||
    (storageFails ? 'This browser is not keeping your work. Save it before you close or reload the page.' : '');
  $('notice').hidden = !$('notice').textContent;
}

// As in `grade`, names that differ only in case, spaces or punctuation are one marker's.
const lettersOf = name => name.toLowerCase().replace(/[^\p{L}\d]/gu, '');
const isMine = ({marker}) => !marker || lettersOf(marker) === lettersOf($('marker').value);

// A student may have come under several ids. `kind` is 'mark' or 'comment'.
function keyFor({lab, item}, student, kind) {
  const keys = student.ids.map(id => entryKey({lab, id, kind, item}));
  return keys.find(key => kept.get(key)) ?? keys[0];
}

// Each marker's newest, from the files that `grade` has read and from this browser.
function newest(question, student, kind) {
  const onFile = student.onFile.filter(other => other.item === question.item && other.kind === kind);
  const entry = kept.get(keyFor(question, student, kind));
  if (!entry) return onFile;
  const isRival = other => lettersOf(other.marker) === lettersOf(entry.marker ?? $('marker').value);
  if (onFile.some(other => isRival(other) && other.time > (entry.time || '0'))) return onFile;
  const outdated = entry.digest ? entry.digest !== student.items.get(question.item).digest
    : entry.answers !== student.answers;
  return [{...entry, outdated}, ...onFile.filter(other => !isRival(other))];
}

const mine = (question, student, kind) => newest(question, student, kind).find(isMine) ?? {text: ''};
const marksFor = (question, student) => newest(question, student, 'mark').filter(mark => mark.text);

// A marker owes a mark where the tool gave none, or where one was given, unless marks.csv or a mark
// for the whole note has settled it.
function isOwed(question, student) {
  const item = student.items.get(question.item), whole = {...question, item: 'override'};
  const settled = question.item !== 'override' &&
    ('fixed' in student.items.get('override') || marksFor(whole, student).length > 0);
  return !('fixed' in item) && !settled && ('open' in item || marksFor(question, student).length > 0);
}

// A mark for work that has since changed must be given again.
const isUnmarked = (question, student) =>
  isOwed(question, student) && marksFor(question, student).every(mark => mark.outdated);

function partsOf(question, student) {
  const shows = question.node.dataset.shows;
  return all(student.node, 'section').filter(part => part.hasChildNodes() && (shows === 'all' || part.dataset.part === shows));
}

const shareOf = question => question.students.filter((_, at) => at % view.shares === view.share - 1);

// The students of this marker's share whose name, flags or answer have the filter's words.
function chosen(question) {
  const words = $('filter').value.trim().toLowerCase();
  return shareOf(question).filter(student => !words ||
    [student.name, ...[student.node.querySelector('.about'), ...partsOf(question, student)]
      .map(node => node.textContent)].join(' ').toLowerCase().includes(words));
}

function change(kind, text) {
  if (!chosen(question()).includes(student())) return;
  const {lab, item} = question(), {name, answers} = student(), key = keyFor(question(), student(), kind);
  // Later than the one that it replaces, even if that came from a computer whose clock is ahead.
  const before = mine(question(), student(), kind).time ?? '';
  const time = new Date(Math.max(Date.now(), before.length > 1 ? Date.parse(before) + 1 : 0)).toISOString();
  keep(key, {lab, id: key.split(' ')[1], name, item, kind, text, time, answers, digest: student().items.get(item).digest});
  showWork();
}

// The mark as it will be saved, or null when `text` is none for this question.
function readMark(text) {
  const whole = question().item === 'override', number = text.trim().replace(',', '.');
  if (whole && /^(ex|excused)$/i.test(number)) return 'excused';
  if (!/^(\d+\.?\d*|\.\d*)$/.test(number)) return null;
  return Number('0' + number) <= question().most ? String(Number('0' + number)) : null;
}

// The number that is being typed, and the entry from before its first key.
let typing = null;
const startTyping = () => typing = {text: '', before: kept.get(keyFor(question(), student(), 'mark'))};

// Stores the mark so far. If it is none, the earlier mark is put back, and not a part of this one.
function typeMark(text, mark) {
  Object.assign(typing, {text, refused: mark === null, at: Date.now()});
  if (mark === null) keep(keyFor(question(), student(), 'mark'), typing.before);
  else change('mark', mark);
  showWork();
  const reason = readMark(text) === null ? `This question is marked from 0 to ${question().most}.`
    : 'By key, a mark has one decimal, .25 or .75; the Mark box takes others.';
  warn(mark === null ? `${text} is not stored. ${reason} Type the mark again.` : '');
}

// Keys within a second of each other make one number, so 1 . 5 is 1.5. A 2 right after that is
// refused, as it could mean 1.52 or 2.
function pressDigit(key) {
  if (!typing || (Date.now() - typing.at > 1000 && (typing.refused || !/[.,]/.test(typing.text.at(-1) + key)))) startTyping();
  const text = typing.text + key;
  typeMark(text, /^\d*([.,](\d|25|50|75)?)?$/.test(text) ? readMark(text) : null);
}

function button(label, pressed, onclick) {
  const node = Object.assign(document.createElement('button'), {textContent: label, title: label, onclick});
  node.setAttribute('aria-pressed', pressed);
  return node;
}

const linesOf = text => text.split('\n').filter(line => line.trim());
const linesInUse = () => question().students.flatMap(s => linesOf(mine(question(), s, 'comment').text));

// Each line that the marker has written for this question. A line keeps its place, and so its key.
// One that was `reworded` out of its last use gives its place to the new wording.
const earlierKey = () => `earlier ${question().lab} ${question().item}`;
function rememberComments(reworded = []) {
  const lines = [...kept.get(earlierKey()) ?? []], inUse = linesInUse();
  for (const line of inUse) {
    const free = lines.findIndex(old => reworded.includes(old) && !inUse.includes(old));
    if (!lines.includes(line)) lines[free < 0 ? lines.length : free] = line;
  }
  if (lines.length) keep(earlierKey(), lines);
}

function toggleComment(line) {
  const lines = linesOf($('comment').value);
  $('comment').value = (lines.includes(line) ? lines.filter(l => l !== line) : [...lines, line]).join('\n');
  change('comment', $('comment').value);
}

const countIn = (some, test) => some.reduce((sum, q) => sum + shareOf(q).filter(s => test(q, s)).length, 0);

function showProgress() {
  const owed = countIn([question()], isOwed), done = owed - countIn([question()], isUnmarked);
  Object.assign($('bar'), {max: owed || 1, value: owed ? done : 1});
  const left = countIn(questions.filter(q => q.lab === question().lab), isUnmarked);
  $('progress').textContent = `${done} of ${owed} marked in this question; ${left} left in lab ` +
    `${question().lab}; ${unsaved().length ? 'changed since you saved' : 'nothing to save'}`;
}

function describeMarks() {
  const item = student().items.get(question().item), marks = marksFor(question(), student());
  const said = marks.filter(mark => !isMine(mark)).map(mark => `${mark.marker} gave ${mark.text}.`);
  if ('fixed' in item) said.push(`The instructor gave ${item.value || 'a mark'}, which overrules any here.`);
  else if (!marks.length && item.value && !('open' in item)) said.push(`On file: ${item.value}.`);
  if (marks.length && marks.every(mark => mark.outdated)) said.push('The work has changed since it was marked.');
  return said.join(' ');
}

function showWork() {
  const {item, most} = question(), {text: mark, outdated} = mine(question(), student(), 'mark');
  const step = most <= 5 ? 0.5 : Math.ceil(most / 10);
  const steps = Array.from({length: Math.ceil(most / step)}, (_, i) => i * step);
  $('marks').replaceChildren(...[...steps, most, ...item === 'override' ? ['excused'] : []].map(String)
    .map(value => button(value, value === mark, () => giveMark(value === mark && !outdated ? '' : value))));
  if (document.activeElement !== $('mark')) $('mark').value = mark;
  $('most').textContent = `of ${most}`;
  $('others').textContent = describeMarks();
  const used = linesOf($('comment').value);
  $('earlier').replaceChildren(...(kept.get(earlierKey()) ?? []).map((line, i) =>
    button((COMMENT_KEYS[i] ? COMMENT_KEYS[i] + ': ' : '') + line, used.includes(line), () => toggleComment(line))));
  $('student').replaceChildren(...chosen(question()).map(s => new Option(
    s.name + (isUnmarked(question(), s) ? ' (unmarked)' : ''), question().students.indexOf(s))));
  $('student').value = view.student;
  showProgress();
}

function giveMark(mark) {
  typing = null;
  warn('');
  change('mark', mark);
}

function show() {
  const students = chosen(question());
  if (students.length && !students.includes(student())) view.student = question().students.indexOf(students[0]);
  const from = (node, selector) => students.length ? copies([...node.querySelector(selector).childNodes]) : [];
  for (const name of ['asked', 'guide']) $(name).replaceChildren(...from(question().node, '.' + name));
  for (const name of ['about', 'saved', 'figures']) $(name).replaceChildren(...from(student().node, '.' + name));
  const parts = students.length ? copies(partsOf(question(), student())) : ['No student fits the filter.'];
  $('answer').replaceChildren(...parts.length ? parts : ['Nothing was handed in for this.']);
  $('controls').hidden = !students.length;
  for (const name of ['question', 'share', 'shares']) $(name).value = view[name];
  $('comment').value = mine(question(), student(), 'comment').text;
  typing = null;
  rememberComments();
  showWork();
  store(PREFIX + 'view', {...view, lab: question().lab});
}

function go(place) {
  Object.assign(view, place);
  show();
  warn('');
  if ($('student').getBoundingClientRect().top < 0) $('student').scrollIntoView();
}

function stepStudent(step) {
  const students = chosen(question()), next = students[students.indexOf(student()) + step];
  if (next) go({student: question().students.indexOf(next)});
}

// It stays in the question, as the next one may be another marker's. After a refused mark it stays
// with the student, so that the refusal is seen.
function nextUnmarked() {
  const left = chosen(question()).filter(s => isUnmarked(question(), s)).map(s => question().students.indexOf(s));
  const hidden = countIn([question()], isUnmarked);
  if (typing?.refused) typing = null;
  else if (left.length) go({student: left.find(at => at > view.student) ?? left[0]});
  else warn(hidden ? `The filter hides ${hidden} unmarked. Clear it to see them.` : 'This question is marked. Choose another, or save.');
}

const stepQuestion = step => questions[view.question + step] && go({question: view.question + step, student: 0});

function save() {
  const marker = $('marker').value.trim();
  if (!lettersOf(marker)) {
    warn('Type your name under Marker, the same in every browser, and save again.');
    return $('marker').focus();
  }
  const name = `marks-${lettersOf(marker)}-${new Date().toISOString().slice(0, 19).replaceAll(':', '')}.csv`;
  const csv = savedCsv(marker, labs.map(({lab}) => lab));
  const href = URL.createObjectURL(new Blob([csv], {type: 'text/csv'}));
  Object.assign(document.createElement('a'), {href, download: name}).click();
  typing = null;
  warn(`Add ${name} to the class's folder "markers", and run grade again. Keep the earlier files there too.`);
  showProgress();
}

const actions = {
  Enter: nextUnmarked, n: nextUnmarked, s: save,
  ArrowLeft: () => stepStudent(-1), ArrowRight: () => stepStudent(1),
  '[': () => stepQuestion(-1), ']': () => stepQuestion(1),
  c: () => $('comment').focus(), '/': () => $('filter').focus(),
  Backspace: () => giveMark(''),
};
[...COMMENT_KEYS].forEach((key, i) => actions[key] = () => kept.get(earlierKey())?.[i] && toggleComment(kept.get(earlierKey())[i]));
[...'0123456789.,'].forEach(key => actions[key] = () => pressDigit(key));

onkeydown = event => {
  const {target, key} = event;
  if (event.metaKey || event.isComposing || (event.ctrlKey && !event.altKey)) return; // AltGr types [.
  if (target.matches('input, textarea, select')) {
    if (key !== 'Escape' && (key !== 'Enter' || event.shiftKey || target.matches('select'))) return;
    target.blur();
    if (key === 'Enter' && target === $('mark')) nextUnmarked();
  } else if (actions[key] && !(key === 'Enter' && target.matches('button, summary'))) {
    actions[key]();
  } else {
    return;
  }
  event.preventDefault();
};
// After a click, Enter goes on to the next answer rather than press the button again.
onclick = event => event.detail && document.activeElement.matches('button, summary') && document.activeElement.blur();
onbeforeunload = event => { if (storageFails && unsaved().length) event.preventDefault(); };
// Another tab has changed the work.
onstorage = ({key}) => {
  if (!reread(key) || key === PREFIX + 'view') return;
  if (key === PREFIX + keyFor(question(), student(), 'mark')) typing = null;
  if (key === PREFIX + 'marker') $('marker').value = kept.get('marker') ?? '';
  const comment = mine(question(), student(), 'comment').text;
  if ($('comment').value !== comment) $('comment').value = comment;
  showWork();
};

$('question').append(...questions.map((q, at) =>
  new Option(`Lab ${q.lab}: ${q.item === 'override' ? 'whole note' : q.item}`, at)));
$('markers').append(...[...new Set(labs.flatMap(({students}) => students.flatMap(s => s.onFile.map(m => m.marker))))]
  .map(name => new Option(name)));
$('question').onchange = () => { go({question: Number($('question').value), student: 0}); $('question').blur(); };
$('student').onchange = () => { go({student: Number($('student').value)}); $('student').blur(); };
$('share').onchange = $('shares').onchange = () => {
  const whole = id => Math.max(1, Math.floor($(id).value) || 1);
  go({share: whole('share'), shares: Math.max(whole('share'), whole('shares'))});
};
$('filter').oninput = show;
$('marker').oninput = () => { keep('marker', $('marker').value); show(); };
let commentBefore = [];
$('comment').onfocus = () => commentBefore = linesOf($('comment').value);
$('comment').oninput = () => change('comment', $('comment').value);
$('comment').onchange = () => { rememberComments(commentBefore); showWork(); };
$('mark').onfocus = () => { startTyping(); $('mark').select(); };
$('mark').oninput = () => {
  if (!typing) startTyping();
  typeMark($('mark').value, $('mark').value.trim() && readMark($('mark').value));
};
$('mark').onblur = () => {
  if (!typing?.refused) typing = null;
  $('mark').value = mine(question(), student(), 'mark').text;
};
$('previous').onclick = () => stepStudent(-1);
$('next').onclick = () => stepStudent(1);
$('unmarked').onclick = nextUnmarked;
$('save').onclick = save;

// Format 1's work is this class's if it is for these students, unless none of it fits their answers.
function fitsThisClass() {
  const known = format1Entries.filter(({id}) => labs[0].students.some(s => s.ids.includes(id)));
  const here = known.filter(entry => labs.some(({lab}) => lab === entry.lab));
  const fits = entry => labs.some(({lab, students}) => lab === entry.lab &&
    students.some(s => s.ids.includes(entry.id) && s.answers === entry.answers));
  return here.length ? here.some(fits) : known.length > 0;
}

function start() {
  const last = kept.get('view') ?? view;
  view = questions[last.question]?.lab === last.lab && questions[last.question]?.students[last.student]
    ? last : {...last, question: 0, student: 0};
  $('marker').value = kept.get('marker') ?? '';
  $('earlierPage').hidden = !format1Entries.length || stored(OWNER) !== undefined;
  go({});
}

$('take').onclick = () => { takeFormat1(); start(); };
if (format1Entries.length && (stored(OWNER) ?? (fitsThisClass() && classId)) === classId) takeFormat1();
start();
