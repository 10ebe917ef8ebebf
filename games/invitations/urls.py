"""Routes for inviting and answering."""

from django.urls import path, re_path

from games.invitations import views

urlpatterns = [
    path("invite/<str:handle>/", views.invite, name="invite"),
    re_path(r"^r/(?P<code>[A-Z0-9]+)/invite/$", views.invitees, name="invitees"),
    re_path(
        r"^r/(?P<code>[A-Z0-9]+)/invite/(?P<handle>[^/]+)/$", views.invite_here, name="invite_here"
    ),
    path("invitations/<int:pk>/accept/", views.accept, name="accept_invitation"),
    path("invitations/<int:pk>/decline/", views.decline, name="decline_invitation"),
]
