// Shows one question and one student at a time, from the templates that marking.c wrote.
// The marker's work lives in the browser's localStorage, and "Save marks" writes all of it as a CSV.
'use strict';
const $ = id => document.getElementById(id);
const all = (root, selector) => [...root.querySelectorAll(selector)];
const copies = nodes => nodes.map(node => document.importNode(node, true));
const COMMENT_KEYS = 'qwerty';

const questions = all(document, 'template').flatMap(template => {
  const lab = template.dataset.lab, students = all(template.content, '.student');
  return all(template.content, '.question').map(node => (
    {lab, students, node, item: node.dataset.item, most: Number(node.dataset.most)}));
});

// `rows` has, for each lab and student, {name, lab, key, marks: {ITEM: '1.5'}, comments: {ITEM: ''}}.
// `tag` goes in the file's name, so that a file from another browser never replaces this one's.
const storageKey = 'cpu-labs marks ' + document.currentScript.dataset.class;
let work = {rows: {}, unsaved: 0, tag: Math.random().toString(36).slice(2, 6)};
let view = {question: 0, student: 0, share: 1, shares: 1};
let typing = ''; // The keys of the mark that is being typed.

function warn(words) {
  $('notice').textContent = words;
  $('notice').hidden = !words;
}

function load() {
  try {
    work = JSON.parse(localStorage.getItem(storageKey)) || work;
  } catch { /* store() warns. */ }
}

function store() {
  try {
    localStorage.setItem(storageKey, JSON.stringify(work));
  } catch {
    warn('This browser is not keeping your work. Save it before you close or reload the page.');
    onbeforeunload = event => work.unsaved && event.preventDefault();
  }
}

function rowId(question, student) {
  const ids = student.dataset.ids.split(' ').map(id => question.lab + ' ' + id);
  return ids.find(id => work.rows[id]) || ids[0];
}

const ownRow = (question, student) => work.rows[rowId(question, student)] || {marks: {}, comments: {}};
const filed = (question, student) => all(student, 'data').find(d => d.dataset.item === question.item);
const needsMark = (question, student) => 'waits' in filed(question, student).dataset;

function isUnmarked(question, student) {
  const marks = ownRow(question, student).marks;
  return needsMark(question, student) && !marks[question.item] && !marks.override;
}

function partsOf(question, student) {
  const shows = question.node.dataset.shows;
  return all(student, 'section').filter(part => part.hasChildNodes() && (shows === 'all' || part.dataset.part === shows));
}

// The students of this marker's share whose name, flags or answer have the filter's words.
function chosen(question) {
  const words = $('filter').value.trim().toLowerCase();
  return question.students.filter((student, at) => at % view.shares === view.share - 1 && (!words ||
    [student.dataset.name, ...[student.querySelector('.about'), ...partsOf(question, student)]
      .map(node => node.textContent)].join(' ').toLowerCase().includes(words)));
}

const question = () => questions[view.question];
const student = () => question().students[view.student];

// `kind` is 'marks' or 'comments'.
function change(kind, value) {
  if (!chosen(question()).includes(student())) return;
  const {name, key} = student().dataset, row = ownRow(question(), student());
  row[kind][question().item] = value;
  work.rows[rowId(question(), student())] =
    {...row, name, lab: question().lab, key: kind === 'marks' ? key : row.key || key};
  work.unsaved++;
  store();
  showWork();
}

// The mark as it will be saved, or null when `text` is none for this question.
function readMark(text) {
  const whole = question().item === 'override', number = text.trim().replace(',', '.');
  if (whole && /^(ex|excused)$/i.test(number)) return 'excused';
  if (!/^(\d+\.?\d*|\.\d*)$/.test(number)) return null;
  return Number('0' + number) <= question().most ? String(Number('0' + number)) : null;
}

function button(label, pressed, onclick) {
  const node = Object.assign(document.createElement('button'), {textContent: label, title: label, onclick});
  node.setAttribute('aria-pressed', pressed);
  return node;
}

// Each line that the marker has written for this question, in the order that they first wrote them.
function earlierComments() {
  const lines = Object.values(work.rows).filter(row => row.lab === question().lab)
    .flatMap(row => (row.comments[question().item] || '').split('\n'));
  return [...new Set(lines)].filter(line => line.trim());
}

function toggleComment(line) {
  const lines = $('comment').value.split('\n').filter(Boolean);
  $('comment').value = (lines.includes(line) ? lines.filter(l => l !== line) : [...lines, line]).join('\n');
  change('comments', $('comment').value);
}

function showProgress() {
  const count = (some, test) => some.reduce((sum, q) => sum + chosen(q).filter(s => test(q, s)).length, 0);
  const owed = count([question()], needsMark), done = owed - count([question()], isUnmarked);
  Object.assign($('bar'), {max: owed || 1, value: owed ? done : 1});
  const left = count(questions.filter(q => q.lab === question().lab), isUnmarked);
  $('progress').textContent = `${done} of ${owed} marked in this question; ${left} left in lab ` +
    `${question().lab}; ${work.unsaved ? 'changed since you saved' : 'nothing to save'}`;
}

function showWork() {
  const {item, most} = question(), row = ownRow(question(), student()), mark = row.marks[item] || '';
  const step = most <= 5 ? 0.5 : Math.ceil(most / 10);
  const steps = Array.from({length: Math.ceil(most / step)}, (_, i) => i * step);
  $('marks').replaceChildren(...[...steps, most, ...item === 'override' ? ['excused'] : []].map(String)
    .map(value => button(value, value === mark, () => change('marks', value === mark ? '' : value))));
  if (document.activeElement !== $('mark')) $('mark').value = mark;
  $('mark').placeholder = filed(question(), student()).value;
  const changed = mark && row.key.split('-')[2] !== student().dataset.key.split('-')[2];
  $('most').textContent = `of ${most}` + (changed ? ' (the note has changed since you marked it)' : '');
  const used = $('comment').value.split('\n');
  $('earlier').replaceChildren(...earlierComments().map((line, i) =>
    button((COMMENT_KEYS[i] ? COMMENT_KEYS[i] + ': ' : '') + line, used.includes(line), () => toggleComment(line))));
  $('student').replaceChildren(...chosen(question()).map(s => new Option(
    s.dataset.name + (isUnmarked(question(), s) ? ' (unmarked)' : ''), question().students.indexOf(s))));
  $('student').value = view.student;
  showProgress();
}

function show() {
  const students = chosen(question());
  if (students.length && !students.includes(student())) view.student = question().students.indexOf(students[0]);
  const from = (node, selector) => students.length ? copies([...node.querySelector(selector).childNodes]) : [];
  for (const name of ['asked', 'guide']) $(name).replaceChildren(...from(question().node, '.' + name));
  for (const name of ['about', 'saved', 'figures']) $(name).replaceChildren(...from(student(), '.' + name));
  const parts = students.length ? copies(partsOf(question(), student())) : ['No student fits the filter.'];
  $('answer').replaceChildren(...parts.length ? parts : ['Nothing was handed in for this.']);
  $('controls').hidden = !students.length;
  for (const name of ['question', 'share', 'shares']) $(name).value = view[name];
  $('comment').value = ownRow(question(), student()).comments[question().item] || '';
  typing = '';
  showWork();
  work.view = {...view, lab: question().lab};
  store();
}

function go(place) {
  Object.assign(view, place);
  warn('');
  show();
  if ($('student').getBoundingClientRect().top < 0) $('student').scrollIntoView();
}

function stepStudent(step) {
  const students = chosen(question()), next = students[students.indexOf(student()) + step];
  if (next) go({student: question().students.indexOf(next)});
}

// It stays in the question, as the next one may be another marker's.
function nextUnmarked() {
  const left = chosen(question()).filter(s => isUnmarked(question(), s)).map(s => question().students.indexOf(s));
  if (left.length) go({student: left.find(at => at > view.student) ?? left[0]});
  else warn('This question is marked. Choose another, or save.');
}

const stepQuestion = step => questions[view.question + step] && go({question: view.question + step, student: 0});

// An apostrophe keeps a spreadsheet from running a cell as a formula; `grade` takes it off.
const csvCell = text => '"' + text.replace(/^(?=[' ]*[=+\-@\t])/, "'").replaceAll('"', '""') + '"';

function save() {
  const rows = Object.values(work.rows), items = [...new Set(rows.flatMap(row => Object.keys(row.marks)))];
  const comment = row => Object.entries(row.comments).flatMap(([item, text]) => text.split('\n')
    .filter(line => line.trim()).map(line => item === 'override' ? line : `${item}: ${line}`)).join('\n');
  const table = [['student', 'lab', ...items, 'comment', 'key'],
    ...rows.map(row => [row.name, row.lab, ...items.map(item => row.marks[item] || ''), comment(row), row.key])];
  const csv = '\uFEFF' + table.map(cells => cells.map(csvCell).join(',') + '\n').join('');
  const name = ['marks', (work.marker || '').replace(/[^\p{L}\d]/gu, ''), work.tag].filter(Boolean).join('-') + '.csv';
  const href = URL.createObjectURL(new Blob([csv], {type: 'text/csv'}));
  Object.assign(document.createElement('a'), {href, download: name}).click();
  work.unsaved = 0;
  warn(`Put ${name} in the folder "markers" of the class, in place of your earlier one, and run grade again.`);
  store();
  showProgress();
}

// 1 . 5 makes 1.5. A key that would not make a mark starts a new one, so 2 and then 1 is 1.
function typeMark(key) {
  typing = [typing + key, key].find(text => readMark(text) !== null) || '';
  warn(typing ? '' : `This question is marked from 0 to ${question().most}.`);
  if (typing) change('marks', readMark(typing));
}

const actions = {
  Enter: nextUnmarked, n: nextUnmarked, s: save,
  ArrowLeft: () => stepStudent(-1), ArrowRight: () => stepStudent(1),
  '[': () => stepQuestion(-1), ']': () => stepQuestion(1),
  c: () => $('comment').focus(), '/': () => $('filter').focus(),
  Backspace: () => { typing = ''; change('marks', ''); },
};
[...COMMENT_KEYS].forEach((key, i) => actions[key] = () => earlierComments()[i] && toggleComment(earlierComments()[i]));
[...'0123456789.,'].forEach(key => actions[key] = () => typeMark(key));

onkeydown = event => {
  const {target, key} = event;
  if (event.metaKey || event.isComposing || (event.ctrlKey && !event.altKey)) return; // AltGr types [.
  if (target.matches('input, textarea, select')) {
    if (key !== 'Escape' && (key !== 'Enter' || event.shiftKey || target.matches('select'))) return;
    target.blur();
    if (key === 'Enter' && target === $('mark') && $('notice').hidden) nextUnmarked();
  } else if (actions[key] && !(key === 'Enter' && target.matches('button, summary'))) {
    actions[key]();
  } else {
    return;
  }
  event.preventDefault();
};
// After a click, Enter goes on to the next answer rather than press the button again.
onclick = event => event.detail && document.activeElement.matches('button, summary') && document.activeElement.blur();
onstorage = () => { load(); showWork(); }; // Another tab has changed the work.

$('question').append(...questions.map((q, at) =>
  new Option(`Lab ${q.lab}: ${q.item === 'override' ? 'whole note' : q.item}`, at)));
$('question').onchange = () => { go({question: Number($('question').value), student: 0}); $('question').blur(); };
$('student').onchange = () => { go({student: Number($('student').value)}); $('student').blur(); };
$('share').onchange = $('shares').onchange = () => {
  const whole = id => Math.max(1, Math.floor($(id).value) || 1);
  go({share: whole('share'), shares: Math.max(whole('share'), whole('shares'))});
};
$('filter').oninput = show;
$('marker').oninput = () => { work.marker = $('marker').value; store(); };
$('comment').oninput = () => change('comments', $('comment').value);
$('mark').oninput = () => {
  const mark = $('mark').value.trim() && readMark($('mark').value);
  warn(mark === null ? `This question is marked from 0 to ${question().most}.` : '');
  change('marks', mark || '');
};
$('previous').onclick = () => stepStudent(-1);
$('next').onclick = () => stepStudent(1);
$('unmarked').onclick = nextUnmarked;
$('save').onclick = save;

load();
const last = work.view || view;
view = questions[last.question]?.lab === last.lab && questions[last.question]?.students[last.student]
  ? last : {...last, question: 0, student: 0};
$('marker').value = work.marker || '';
show();
