import type { Vector } from '../neural/index.js';

/** Reference texts as vectors, which tell a query about a website from one about something else. */
export interface Subjects {
  readonly website: readonly Vector[];
  readonly other: readonly Vector[];
  /** In the order of `Topics.texts`. */
  readonly topics: readonly Vector[];
}

export const WEBSITE_SUBJECTS = `
write, edit and publish blog posts and articles
pages of our website
pictures and uploads on the website
readers' comments
users and logins of the website
website design, theme and menus
WordPress plugins and settings
products, prices and stock in our online shop
customers' orders, refunds and deliveries
discount codes and sales in the shop
how much our shop has sold
website visitors, traffic and SEO
contact forms and newsletter subscribers
website speed, errors, backups and security
`;

/** What else assistants are asked for. These exclude nothing: a site that books hotels still answers. */
export const OTHER_SUBJECTS = `
book flights, airline tickets and travel
reserve a hotel room or a holiday rental
get a taxi or a ride
driving directions, maps and traffic
train and bus times and tickets
weather forecast, rain and temperature
order food delivery or takeaway
reserve a restaurant table
what to cook for dinner
buy groceries or order from Amazon
play music, songs and podcasts
watch a film or TV show
video games
sports scores and match results
latest world news
general knowledge question about history or geography
maths, equations and calculations
convert units or currencies
tell a joke or a riddle
stock market, shares and trading
cryptocurrency and wallets
bank account, transfers and loans
personal taxes and accounting
payroll, salaries and employee leave
insurance claim
legal advice, contracts and signatures
government paperwork, visas and licences
doctor, medicine and symptoms
exercise, fitness and diet
calendar meetings and video calls
set an alarm, timer or reminder
make a phone call or send a text message
team chat in Slack, Teams or Discord
my Gmail or Outlook inbox
spreadsheets, slides and office documents
files in Dropbox or Google Drive
tickets and tasks in Jira, Trello or Asana
Salesforce CRM deals
git repository, branches and commits
compile, debug and test program code
containers, Docker and Kubernetes clusters
cloud servers and storage on AWS or Azure
train a machine learning model
wifi, router and home network
laptop, phone and operating system
printer and scanner
smart home lights, heating and locks
household chores, repairs and appliances
car, parking and fuel
pets and gardening
find a place or business nearby
job applications and CVs
homework and exams
3D modelling, video and audio editing
plan a trip or a holiday abroad
airport, boarding pass and luggage
will it snow or be sunny tomorrow
pizza, sushi, coffee and drinks
shopping list for the supermarket
Spotify, Netflix and YouTube playlists
buy cinema or concert tickets
Bitcoin and Ethereum
pay a utility bill or the rent
mortgage, pension and savings
exchange rates
QuickBooks, Xero and expense claims
hire, interview and onboard employees
appointment at the dentist, vet or hairdresser
pharmacy and prescriptions
gym, running and calories
reschedule a meeting in my Google or Outlook calendar
Zoom call with the team
SMS and WhatsApp messages to family and friends
to-do list and personal notes
GitHub and GitLab
write a script in Python, Java or C++
deploy infrastructure, virtual machines and serverless functions
Linux, SSH, DNS and firewalls
data warehouse and data pipelines
company directory and single sign-on
iPhone and Android apps
Windows and Mac computers
Bluetooth, battery and screen brightness
thermostat, air conditioning and the kitchen oven
doorbell, garage door and security cameras
robot, drone and sensors
call a plumber, electrician or cleaner
washing, ironing and vacuuming
car servicing and repairs at the garage
buy or rent a house or flat
politics, presidents and elections
physics, chemistry and biology
learn a foreign language
transcribe speech or read aloud
horoscope, dating and relationships
what time is it in another city
`;
