/**
 * What people say, and what WordPress and its plugins call it. A line `a, b = c, d` lets each of `a` and `b`
 * stand for `c` or `d`; in a line without `=`, each word stands for the others.
 */
export const VOCABULARY = `
create, add, new, insert
make, write, compose, build, set up, start, register, put = create, add
update, edit, modify, change
fix, correct, adjust, alter, rename, rewrite, amend, tweak, revise, raise, lower, increase, decrease, mark = update, set
set = update
change = set
delete, remove
erase, destroy, discard, get rid of, wipe, drop, throw away, throw out, take down, take off, bin = delete, remove, trash
delete, remove = trash
uninstall = delete
clear, flush, purge
clean up, tidy, empty = cleanup, clear, delete
get, fetch, retrieve, read
show, view, see, display, look at, tell, check, inspect = get, list
browse, enumerate, all, every, which = list
find, search, look up, look for, locate, query = search, find, list, query
list = query
how many, number of = count, total
duplicate, copy, clone
restore, undo, revert, roll back, recover, bring back, undelete, go back, put back = restore, untrash, revision
turn off, switch off, shut off, disable, deactivate, stop, pause = deactivate, disable
turn on, switch on, enable, activate = activate, enable
switch = activate
upgrade, out of date, outdated, latest version, up to date = update
publish, go live, make live, make public = publish, status
unpublish, take offline = draft, status
reorder, rearrange, sort = order, move, reorder
approve, let through, accept = approve, moderate
reject = unapprove, moderate
reply, respond, answer = reply, comment
export, download, back up = export, backup
import, upload, sideload
assign, attach, link
suggest, propose, come up with, brainstorm, idea = generate, suggest
summarize, summarise, summary, shorten, tldr, sum up = summarization, summary, excerpt
translate = translation, language
article, blog, blog post, entry, story, news = post, content
post, page, draft = content
written, wrote = author, post
anything on, anything about = search, content
homepage, home page, front page, landing page = page, front, homepage, content
picture, photo, pic, photograph, graphic, screenshot, headshot, portrait, illustration, banner = image, media
image, video, audio, pdf, file, attachment, upload = media, attachment
thumbnail, cover image, main image, hero image = featured, thumbnail
alt text, alternative text, screen reader, accessibility = alt
teaser, blurb, snippet = excerpt
headline, heading = title, heading
category, tag = term, taxonomy
topic, section = category
label = tag
earlier version, previous version, older version, old version, history = revision
bin, recycle bin, rubbish = trash
junk = spam
feedback, discussion, remark = comment
unpublished, unfinished = draft
awaiting, waiting = pending
account, member, people, person, staff, colleague, employee, teammate, login, writer, author, contributor = user
admin, administrator, editor, subscriber = role, user
permission, privilege, right, access = capability, role
who am i, my account, my profile, logged in = current, user, me
extension, addon, add on = plugin
skin, design, look, appearance = theme, style
colour, palette, background, dark, red, green, blue, orange, yellow, purple, pink, grey, gray = color, style
font, typeface, typography
navigation, nav, navbar, menu
sidebar = widget
header, footer = template, part
layout = template
reusable block = pattern, synced
option, setting, configuration, config, preference
website, blog = site
site name, site title, tagline, slogan, timezone, time zone, date format = setting, general
favicon = icon
url, link, address, slug, permalink
custom field, metadata = meta, field
cpt, content type = post, type
scheduled task, scheduled job, background job, background task, recurring task = cron
db, sql, mysql = database
slow, speed, fast, faster = performance, cache
broken, problem, wrong, issue, diagnose, troubleshoot, crash = health, error, log
hacked, malware, virus, vulnerability, attack, secure, safe = security, scan, threat
php, server, hosting = environment
down, downtime, uptime, outage = monitor, uptime
gdpr, personal data = privacy
info, information, details
stats, statistics, analytics, metrics, report
traffic, visitor, visit, views, popular, hits = stats, views, analytics
google, search engine, ranking, serp = seo
keyword, keyphrase
forward, moved, 301 = redirect
404, not found, dead link = 404, broken, redirect
locale, language
mail, email, e mail
newsletter, mailing list = subscriber, subscription, campaign, newsletter
social, facebook, twitter, instagram, linkedin = social, share
submission, response, entry, lead, enquiry, inquiry = submission, response, entry
questionnaire, survey, poll = form
appointment, reservation, booking
book, reserve = booking, reservation
lesson, class = course, lesson
shop, store, ecommerce, woo = woocommerce, store, shop
item, goods, merchandise, sell, listing, sku = product
size, variant = variation, attribute
purchase, bought, buy, transaction = order
buyer, shopper, client = customer
discount, voucher, promo, promo code, promotion, percent off = coupon, discount
stock, inventory, quantity
sold out, running low, restock = stock
cost, charge, fee = price, cost
revenue, earnings, income, turnover, sold, sell, earn = sales, revenue, report
best seller, best selling, bestseller, top selling, sell best = top, seller
money back, reimburse, return = refund
delivery, postage, ship, courier, freight = shipping
shipped, fulfil, fulfill, dispatch = order, status, fulfillment
vat, gst = tax
currency, euro, dollar = currency, setting
pay, credit card, cash, bank transfer, paypal, stripe, checkout = payment, gateway
rating, star, testimonial = review
basket = cart
multisite, subsite = network, site
merge, combine, consolidate
replace, swap, substitute
compress, shrink, optimize, optimise, minify = optimize, compress
resize, crop, rotate, scale = edit, resize, crop
ban, blacklist, blocklist, lock out, suspend = block, ban, suspend
whitelist, allowlist = allow
audit trail, audit log, activity, who changed = activity, log, audit
sign in, log in, sign on = login
sign up, enrol, enroll, join = register, enroll, subscribe
opt out, unsubscribe
two factor, 2fa, mfa
snapshot, restore point = backup, snapshot
migrate, migration, transfer = migrate, import, export
maintenance, coming soon, under construction = maintenance
sticky, stick, pin = sticky
structured data, rich result, rich snippet = schema
crawler, crawl, indexing = robots, sitemap, index
popup, pop up, modal, lightbox
slider, carousel, slideshow
faq = accordion, faq
multilingual = language, translation
concert, workshop, webinar, meetup, conference = event
venue, location, place
attendee, guest, rsvp, participant = attendee, ticket, guest
student, learner, pupil = student, enrollment, user
exam, test = quiz, test
membership, plan, tier = membership, plan, level
renewal, recurring payment = subscription, renewal
donor, donate, fundraiser = donation, donor, campaign
thread, message board = forum, topic
help desk, support request = ticket
receipt, bill = invoice, order
affiliate, referral
spreadsheet, excel = csv, export
notify, alert = notification, alert
`;
