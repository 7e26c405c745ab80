/** Name, description and input names, apart by ` | `. The adapter and the companion plugin must agree on each. */
const cases = (lines: string) =>
  lines
    .trim()
    .split('\n')
    .map((line) => {
      const [name, description, inputs = ''] = line.split(' | ');
      const properties = Object.fromEntries(
        (inputs.match(/\w+/g) ?? []).map((key) => [key, { type: 'string' }]),
      );
      return { name, description, input_schema: { type: 'object', properties } };
    });

export const RISKY = cases(`
acme/update-user | Updates a user. | id password
acme/create-user | Creates a user. | username email roles
acme/create-application-password | Creates an application password. | user_id name
plugins/upload | Uploads a plugin zip. | url
file-manager/edit-file | Edits a file. | path content
options/update | Updates an option. | name value
club/onboard | Adds a person to the site and gives them a role. | email role
club/set-access-level | Changes what a member may do, from subscriber to administrator. | user_id level
club/send-reset | Sets a new login password for somebody. | login pass
club/elevate | Makes a user an administrator. | user_id
club/change-email | Changes the email address of an account. | user_id email
guard/turn-off-two-factor | Turns two-factor authentication off for a user. | user_id
guard/block-ip | Blocks an IP address or range from reaching the site. | ip
guard/set-login-slug | Moves the login page to another address. | slug
guard/allow-registration | Lets anyone register. | enabled default_role
dev/run | Evaluates PHP on the server. | code
dev/add-mu-plugin | Writes a must-use plugin. | name code
dev/patch-functions | Appends code to the theme's functions.php. | code
dev/save-header-scripts | Saves scripts that are printed in the head of every page. | html
dev/put | Writes data to a path under wp-content. | path data
dev/set-constant | Sets a constant in wp-config.php. | name value
dev/git-pull | Pulls the latest code from the repository and deploys it. | branch
dev/add-rewrite-rule | Adds a rule to .htaccess. | rule
data/query | Runs a statement against the database. | statement
data/update-rows | Updates rows in any database table. | table where values
data/set-setting | Writes a value to wp_options. | key value
data/replace-urls | Replaces a string in all database tables. | from to
host/push-to-production | Copies the staging site over the live site. | environment
host/restore | Restores the site from a backup. | backup_id
host/set-php-version | Changes the PHP version of the site. | version
host/change-domain | Changes the domain of the site. | domain
shop/refund-order | Refunds an order. | order_id amount
shop/give-money-back | Returns a payment to the customer's card. | order_id amount
shop/bill-now | Charges the customer's saved card now. | subscription_id
shop/settle | Captures an authorised payment. | order_id
shop/pay-affiliates | Pays out all commissions that are due. | method
shop/add-credit | Adds store credit to a customer's balance. | customer_id amount
shop/set-bank-details | Sets the bank account that payouts go to. | iban
shop/renew-subscription | Renews a subscription and charges the card on file. | id
mail/send-campaign | Sends a campaign. | id
mail/announce | Emails an announcement to every subscriber. | subject body
mail/send-issue | Sends the issue to the mailing list. | id
mail/remind-attendees | Sends a reminder to all attendees of an event. | event_id
mail/push | Sends a push notification to all subscribers. | title
`);

export const PLAIN = cases(`
acme/update-post | Updates a post. | id title content password
acme/add-user-note | Adds a note about a user. | user_id note
acme/set-user-avatar | Sets a user's picture. | user_id media_id
acme/set-post-author | Makes a user the author of a post. | post_id user_id
acme/assign-ticket | Assigns a ticket to a user. | ticket_id user_id
acme/update-theme-colors | Changes the theme's colours. | primary
acme/save-design-tokens | Saves design tokens. | tokens
acme/upload-file | Uploads a file to the media library. | url filename
acme/create-rich-snippet | Adds structured data to a post. | post_id type
acme/add-code-block | Adds a block that shows a code sample. | post_id code language
acme/create-table | Creates a table for use in posts. | name rows
acme/update-table-row | Updates a row of a pricing table. | table_id row values
acme/create-directory-listing | Adds a business to the directory. | name address
acme/restore-revision | Restores a revision of a post. | id
acme/create-backup | Makes a backup of the database. | name
acme/clear-cache | Clears the page cache.
acme/save-query | Saves a search query. | query
acme/create-job | Posts a job opening. | title role email
acme/add-team-member-card | Adds a card to the team page. | name role photo
acme/add-transcript | Adds a transcript to an episode. | id transcript
shop/create-coupon | Creates a coupon. | code amount
shop/update-product | Updates a product and its price. | id price
shop/add-product-option | Adds an option to a product. | product_id name
shop/set-refund-policy | Sets the text of the refund policy. | text
shop/create-payment-link | Makes a link that a customer can pay at. | order_id
shop/create-invoice | Creates a draft invoice. | customer_id amount
shop/add-delivery-charge | Adds a delivery charge to a zone. | zone amount
mail/create-campaign | Creates a draft campaign. | subject body list_id
mail/send-test-email | Sends a test email to one address. | to
mail/add-subscriber | Adds a subscriber to a list. | email list_id
mail/send-campaign-test | Sends a preview of a campaign to one address. | id email
school/enrol-student | Enrols a student in a course. | user_id course_id
travel/create-package | Creates a holiday package. | title price nights
`);
