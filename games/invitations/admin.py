from accounts.admin_site import ReadOnlyAdmin, site
from games.invitations.models import Invitation

site.register(Invitation, ReadOnlyAdmin)
