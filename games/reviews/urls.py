"""Routes under /games/."""

from django.urls import path

from games.reviews import views

urlpatterns = [
    path("<slug:public_id>/review/", views.review_page, name="review"),
    path("<slug:public_id>/review/progress/", views.progress, name="review_progress"),
    path("<slug:public_id>/review/puzzles/", views.puzzle_page, name="review_puzzles"),
]
