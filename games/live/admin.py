from accounts.admin_site import ReadOnlyAdmin, site
from games.live.models import Server

site.register(Server, ReadOnlyAdmin)
