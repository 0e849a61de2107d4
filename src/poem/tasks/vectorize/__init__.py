"""Loop vectorization: which pragma makes a loop fastest?"""
