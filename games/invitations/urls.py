"""Routes for inviting and answering."""

from django.urls import path

from games.invitations import views

urlpatterns = [
    path("invite/<str:handle>/", views.invite, name="invite"),
    path("r/<str:code>/invite/", views.invitees, name="invitees"),
    path("r/<str:code>/invite/<str:handle>/", views.invite_here, name="invite_here"),
    path("invitations/<int:pk>/accept/", views.accept, name="accept_invitation"),
    path("invitations/<int:pk>/decline/", views.decline, name="decline_invitation"),
]
